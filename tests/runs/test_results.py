from dataclasses import dataclass
from pathlib import Path

from engine.statistics import Estimate
from evolve.runs.results import Result, inline, optional


@dataclass(frozen=True, kw_only=True)
class Part(Result):
    gain: Estimate
    file: Path | None = None


@dataclass(frozen=True, kw_only=True)
class Whole(Result):
    share: Estimate | None
    parts: list[Part]
    by_name: dict[str, Part]
    note: str | None = optional()
    best: Part | None = inline(None)
    genes: dict[str, int] = inline()


def test_a_result_is_its_json():
    part, written = (
        Part(gain=Estimate(2, 1, 3), file=Path("a")),
        {"gain": 2, "gain_low": 1, "gain_high": 3, "file": "a"},
    )
    whole = Whole(share=Estimate.known(0.5), parts=[part], by_name={"a": part}, best=part, genes={"hold": 20})
    shares = {"share": 0.5, "share_low": 0.5, "share_high": 0.5}
    assert whole.as_json() == shares | {"parts": [written], "by_name": {"a": written}, **written, "hold": 20}
    assert Whole.from_json(whole.as_json()) == whole


def test_what_is_none_is_null_unless_it_is_optional_or_inline():
    whole = Whole(share=None, parts=[], by_name={}, genes={})
    assert whole.as_json() == {"share": None, "share_low": None, "share_high": None, "parts": [], "by_name": {}}
    assert Whole.from_json(whole.as_json()) == whole
    assert Part.from_json({"gain": 2, "of a later release": 1}) == Part(gain=Estimate.known(2))
