"""The report on `balance`."""

from collections.abc import Iterator

from evolve.balance.result import BalanceResult
from evolve.report.follow_up import FollowUp
from evolve.report.outline import Outline
from evolve.report.sentences import MOST_PARTS
from evolve.report.study import Study


def _answer(study: Study[BalanceResult], found: FollowUp) -> Iterator[str]:
    for run, result in list(study.results.items())[:MOST_PARTS]:
        yield f"With {place}: {result.headline}" if (place := study.run_place(run)) else result.headline
    if len(study.results) > MOST_PARTS:
        yield f"These are the first {MOST_PARTS} of {len(study.results)} runs."


BALANCE = Outline[BalanceResult](
    read=BalanceResult.from_json, question=lambda study: study.question("Which rules are best"), answer=_answer
)
