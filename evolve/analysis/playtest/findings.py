"""A playtest in sentences. Each claims only what the whole of its interval supports."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.statistics import Estimate, Z
from evolve.analysis.playtest.result import Level, Move, Playtest, amount_text, lead_text, percent_text
from evolve.games.watching import DECIDED, LONG_SHOT, STAKE
from evolve.output.words import listed
from evolve.stats.bonferroni import joint_errors

Flaw = tuple[str, str]  # its name and its sentence
_NO_SKILL = 0.15
_FORCED = 0.9  # one seat's share
_STALLS, _DRAWS = 0.005, 0.5  # shares of the games
_EARLY, _RUNAWAY = 0.3, 0.85  # the share of a game's turns, and what the favourite by then wins
_SELDOM, _NOISE = 0.05, 0.002  # shares of the decisions that offer a move
_FAIR = 0.02  # from an even share
_MOST_NAMED = 4


def _is_above(share: Estimate, level: float, tries: float) -> bool:
    """Beyond sampling error, even if this is the most striking of so many shares."""
    return share.value - (share.value - share.low) * joint_errors(tries) / Z > level + 1e-9


def _is_below(share: Estimate, level: float, tries: float) -> bool:
    return _is_above(Estimate(-share.value, -share.high, -share.low), -level, tries)


def _best_seat(level: Level) -> tuple[int, Estimate]:
    return max(enumerate(level.shares, 1), key=lambda each: each[1].value)


def _move_flaws(bot: str, moves: Sequence[Move]) -> Iterator[Flaw]:
    """A move that is seldom made is not useless if it is sometimes the only right one."""
    tries = max(len(moves) / 2, 1)  # each flaw lies to one side, as the edge of a seat does
    useless = [x for x in moves if _is_below(x.made, min(_SELDOM, x.by_chance / 2), tries) and x.needed <= _NOISE]
    dominant = [x for x in moves if _is_above(x.made, 1 - _SELDOM, tries) and x.bettered <= _NOISE]
    for flaw, found, how, exception, shown in (
        ("useless", useless, "hardly ever", "needed", [x.needed for x in useless]),
        ("dominant", dominant, "nearly always", "bettered", [x.bettered for x in dominant]),
    ):
        if found:
            names = listed((f"“{each.move}”" for each in found), _MOST_NAMED)
            shares = listed((percent_text(each.made) for each in found), _MOST_NAMED)
            subject = f"The moves {names} look" if found[1:] else f"The move {names} looks"
            it = "them" if found[1:] else "it"
            made = f"{bot} {how} makes {it}, in {shares} of the decisions that offer {it}"
            # These have no interval, so the sentence gives the bare counts.
            counts = (f"{share * x.offered:,.0f} of {x.offered:,}" for share, x in zip(shown, found, strict=True))
            seen = f"{'They were' if found[1:] else 'It was'} clearly {exception} in {listed(counts, _MOST_NAMED)}"
            yield f"{flaw}_move", f"{subject} {flaw}: {made}. {seen}."


def _winning(bot: str, share: Estimate) -> str:
    """Optimal play proves a forced win by an exact 100%, and has none once it drops a game."""
    if bot == "optimal" and share.value < 1 - 1e-9:
        return "nearly always wins"
    return "has a forced win" if bot == "optimal" and share.low > 1 - 1e-9 else "may have a forced win"


def not_looked_for(result: Playtest) -> list[str]:
    """The flaws that its figures could not have shown."""
    skill = [] if result.skill and result.has_random else ["a lack of skill"]
    return skill + ([] if result.watched else ["a runaway leader", "a useless move", "a dominant move"])


def _flaws(result: Playtest) -> Iterator[Flaw]:
    top, watched = result.levels[-1], result.watched
    seat, share = _best_seat(top)
    if (worst := max(reversed(result.levels), key=lambda each: each.unfinished.low)).unfinished.low > _STALLS:
        never = f"{percent_text(worst.unfinished)} of games do not end"
        yield "stalls", f"The game stalls: with {worst.name} in every seat, {never}."
    if share.low >= _FORCED:
        what = _winning(top.name, share)
        yield "forced_win", f"Seat {seat} {what}: with {top.name} in every seat, it wins {percent_text(share)}."
    if result.skill and result.has_random and result.skill.high < _NO_SKILL:
        what, rung = "little skill" if result.skill.low > 1e-9 else "no skill to speak of", result.rungs[-1]
        wins = f"{rung.stronger} wins {percent_text(rung.win_share)} against {rung.weaker}"
        yield "no_skill", f"The bots find {what} in it: {wins}, where {result.even:.1%} is even."
    if top.draw.low > _DRAWS:
        yield "draws", f"Most games are draws: {percent_text(top.draw)} with {top.name} in every seat."
    if watched:
        early = watched.favourite_share(_EARLY)
        if early.low > max(_RUNAWAY, share.high):
            goes_on = f"the favourite after {_EARLY:.0%} of a game goes on to win {percent_text(early)}"
            yield "runaway_leader", f"It has a runaway leader: {goes_on}."
        yield from _move_flaws(top.name, watched.moves)


def _fairness(result: Playtest, is_forced: bool) -> Iterator[str]:
    *lower, top = result.levels
    (seat, share), even, among = _best_seat(top), result.even, f"With {top.name} in every seat"
    widest = max(max(each.high - even, even - each.low) for each in top.shares)
    stalled = f" That counts the {percent_text(top.unfinished)} of games that do not end as shared by all seats."
    stalled = stalled if top.unfinished.value > _STALLS else ""
    if widest <= _FAIR:
        within = f"within {math.ceil(1000 * (widest - 1e-9)) / 10:.1f} points of" if widest > 1e-9 else "exactly"
        yield f"{among}, each seat wins {within} an even share.{stalled}"
    elif not _is_above(share, even, len(top.shares) / 2):
        yield f"No seat has a clear edge. {among}, the best is seat {seat} with {percent_text(share)}.{stalled}"
    elif not is_forced:
        yield f"Seat {seat} has an edge. {among} it wins {percent_text(share)}, where {even:.1%} is even.{stalled}"
    gaps = [
        (abs(one.value - other.value), math.hypot(one.high - one.low, other.high - other.low) / 2, place, level)
        for level in lower
        for place, (one, other) in enumerate(zip(level.shares, top.shares, strict=True))
    ]
    sure = [x for x in gaps if _is_above(Estimate(x[0], x[0] - x[1], x[0] + x[1]), _FAIR, len(gaps))]
    if sure:
        _, _, place, level = max(sure, key=lambda each: round(each[0] - each[1], 9))
        shares = (f"{percent_text(each.shares[place])} with {each.name}" for each in (level, top))
        yield f"Fairness depends on who plays: seat {place + 1} wins {listed(shares)}."


def _skill(result: Playtest, has_none: bool) -> Iterator[str]:
    if not result.skill:
        yield f"Skill cannot be measured, since {result.levels[0].name} is the only bot."
        return
    if has_none:
        return
    whole, steps = result.rungs[-1], result.rungs[: len(result.levels) - 1]
    scale = "Skill" if result.has_random else "No bot plays at random. Between the best and the worst, skill"
    yield (
        f"{scale} is {amount_text(result.skill, 2)} on a scale from 0 to 1: {whole.stronger} wins "
        f"{percent_text(whole.win_share)} against {whole.weaker}, and {percent_text(whole.upset)} of their games "
        "are upsets."
    )
    clear = [each for each in steps if _is_above(each.win_share, result.even, len(steps))]
    if leads := [x for x in dict.fromkeys([whole, *clear[-1:]]) if x.games_to_lead_high]:
        parts = (f"{lead_text(each)} for {each.stronger} against {each.weaker}" for each in leads)
        yield f"The number of games before the better player leads with 95% certainty is {', and '.join(parts)}."
    reversed_ = [each for each in steps if _is_below(each.win_share, result.even, len(steps))]
    for each in reversed_:
        wins = f"{each.stronger} wins only {percent_text(each.win_share)} against {each.weaker}"
        yield f"The ladder is not in order of strength: {wins}."
    if unclear := [f"{x.stronger} over {x.weaker}" for x in steps if x not in (*clear, *reversed_)]:
        yield f"These games show no clear gain for {listed(unclear, _MOST_NAMED)}."
    elif len(clear) == len(steps) > 1:
        yield f"Each of the {len(steps)} steps up the ladder is a clear gain."


def _pace(result: Playtest) -> Iterator[str]:
    top, watched = result.levels[-1], result.watched
    draws = f", and {percent_text(top.draw)} are draws" if top.draw.value > 1e-9 else ""
    yield f"With {top.name} in every seat, games last {amount_text(top.rounds)} rounds on average{draws}."
    if not watched:
        return
    yield (
        f"Judged by {watched.estimates}, the lead changes {amount_text(watched.lead_changes)} times a game, and in "
        f"{percent_text(watched.comebacks)} of games the winner comes back from {LONG_SHOT * result.even:.0%} or less."
    )
    yield (
        f"The favourite at half time goes on to win {percent_text(watched.favourite_share(0.5))}. On average the "
        f"winner's estimate stays at {DECIDED:.0%} or more after {percent_text(watched.decided_at)} of a game."
    )
    yield (
        f"A game has {amount_text(watched.decisions)} decisions, each among {amount_text(watched.choices)} moves. In "
        f"{percent_text(watched.decisions_that_matter)} of them, the best move is worth at least {100 * STAKE:g} "
        "points of win share more than the worst."
        if watched.decisions.value
        else "No player had a choice of moves in any game that was watched."
    )


def with_findings(result: Playtest) -> Playtest:
    flaws = dict(_flaws(result))
    others = *_fairness(result, "forced_win" in flaws), *_skill(result, "no_skill" in flaws), *_pace(result)
    return replace(result, flaws=list(flaws), findings=[*flaws.values(), *others])
