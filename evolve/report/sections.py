"""What the page says. The first section answers the question; the others support it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from engine.statistics import Estimate
from evolve.output.terminal import estimate_fields, percent, with_interval
from evolve.report.charts import chart
from evolve.report.study import AGAINST, EXACT, GENE, HELD_OUT, METRIC, SHARE, WORST, Point, Study

_MOST_PICTURES, _MOST_GENE_COLUMNS = 12, 4


class Section(NamedTuple):
    title: str
    text: str = ""
    columns: Sequence[str] = ()
    rows: Sequence[Sequence[Any]] = ()
    figure: Path | None = None
    pictures: Sequence[tuple[str, Path]] = ()  # that the runs drew themselves


def _share(estimate: Estimate) -> str:
    return (
        percent(estimate.value) if estimate.low == estimate.high else with_interval(estimate_fields("x", estimate), "x")
    )


def _number(estimate: Estimate) -> str:
    """With no more digits than its interval leaves meaning."""
    if not (half := (estimate.high - estimate.low) / 2):
        return f"{estimate.value:.5g}"
    digits = max(1 - math.floor(math.log10(half)), 0)
    return f"{estimate.value:.{digits}f} ± {half:.{digits}f}"


def _where(study: Study) -> str:
    return " at which target score" if study.keys[:1] == ["rules.target"] else " where" if study.keys else ""


def _wide(study: Study, quantity: str, title: str, text: str, figure: Path | None) -> Section:
    """A table with a row for each series and a column for each setting, or the reverse if that is narrower."""
    show = _number if quantity in (GENE, METRIC) else _share
    cells = {(each.series, each.setting): show(each.estimate) for each in study.of(quantity)}
    names, settings = (list(dict.fromkeys(part)) for part in zip(*cells, strict=True)) if cells else ([], [])
    if len(settings) > len(names):
        rows = [[*setting, *(cells.get((name, setting), "") for name in names)] for setting in settings]
        return Section(title, text, [*study.keys, *names], rows, figure)
    rows = [[name, *(cells.get((name, setting), "") for setting in settings)] for name in names]
    corner = ", ".join(study.keys) + " →" * bool(study.keys)  # it names the columns, not the rows
    columns = [corner, *(", ".join(map(str, setting)) or quantity for setting in settings)]
    return Section(title, text, columns, rows, figure)


def _winners(study: Study, folder: Path) -> Section:
    rows = []
    for setting, points in study.by_setting(SHARE).items():
        first, *rest = sorted(points, key=lambda each: -each.estimate.value)
        row = [*setting, first.series, _share(first.estimate)]
        if rest:
            clear = first.estimate.low > rest[0].estimate.high + 1e-9
            row += [rest[0].series, _share(rest[0].estimate), "yes" if clear else "too close to call"]
        rows.append(row)
    text = "Each persona's mean against all the others, over both seats."
    if study.command == "match":
        results = [each.result or {} for each in study.records]
        seats = {"fixed": "p1 starts every game", "swap": "both seats count"}
        text = (
            f"Against {', '.join(dict.fromkeys(each['p2'] for each in results))}; "
            if study.compares_p1
            else "Head to head; "
        )
        text += " or ".join(dict.fromkeys(seats[each["seats"]] for each in results)) + "."
    columns = [*study.keys, "best", "win share", "runner-up", "win share", "intervals apart"]
    figure = chart(folder / "win_share.png", study, SHARE, "win share (%)")
    return Section(f"Which persona wins{_where(study)}", text, columns, rows, figure)


def _best_run(point: Point) -> dict[str, Any]:
    results = [each.result or {} for each in point.records]
    return max(results, key=lambda each: each["exact_win_share"] or each["win_share"])


def _champions(study: Study, folder: Path) -> Section:
    exact, against, rows = study.by_setting(EXACT), study.by_setting(AGAINST), []
    for point in study.of(SHARE):
        toughest = min(
            (each for each in against[point.setting] if not each.series.endswith(HELD_OUT)),
            key=lambda each: each.estimate.value,
        )
        sure = _share(exact[point.setting][0].estimate) if point.setting in exact else "–"
        rival = f"{toughest.series}: {percent(toughest.estimate.value)}"
        rows.append([*point.setting, _best_run(point)["description"], _share(point.estimate), sure, rival])
    text = (
        "The evolved champion's win share against its pool, over both seats, on games that had no part in choosing it."
    )
    text += " A share under 50% in the last column means that this opponent beats it."
    text += " Shares are means over the seeds; the words describe the best seed's champion." * (study.seeds > 1)
    columns = [*study.keys, "how the champion plays", "win share", "exact", "its share against the toughest opponent"]
    figure = chart(folder / "win_share.png", study, SHARE, "the champion's win share (%)")
    return Section(f"Which persona wins{_where(study)}", text, columns, rows, figure)


def _movements(study: Study) -> str:
    """Each gene from one end of the only swept setting to the other."""
    genes = list(dict.fromkeys(each.series for each in study.of(GENE)))
    if len(study.keys) != 1 or not study.numeric or len(genes) > _MOST_GENE_COLUMNS:
        return ""
    moves, settings = [], list(study.by_setting(GENE))
    for name in genes:
        line = [each.estimate for each in study.of(GENE) if each.series == name]
        first, last = line[0], line[-1]
        if len({each.value for each in line}) == 1:
            moves.append(f"{name} stays at {first.value:.5g}")
        else:
            unsure = study.seeds > 1 and first.low <= last.high and last.low <= first.high
            moves.append(
                f"{name} goes from {_number(first).split()[0]} to {_number(last).split()[0]}"
                + " (within the noise of seeds)" * unsure
            )
    return f"From {study.keys[0]} {settings[0][0]} to {settings[-1][0]}: {'; '.join(moves)}. "


def _genes(study: Study, folder: Path) -> Section:
    text = _movements(study)
    if any(each.series == "shift_per_1000" for each in study.of(GENE)):
        text += "Compare targets by shift_per_1000, the fall in the threshold for each 1,000 points of lead. "
    text += "With one seed, a difference may be chance: sweep seed=1,2,3,4,5 too." * (
        study.seeds == 1 and bool(study.keys)
    )
    axis = "the target" if study.keys[:1] == ["rules.target"] else "".join(study.keys[:1])
    title = f"How the best genes move with {axis}" if axis else "The best genes"
    return _wide(study, GENE, title, text, chart(folder / "genes.png", study, GENE, ""))


def sections(study: Study, folder: Path) -> Iterator[Section]:
    if study.command == "evolve":
        yield _champions(study, folder)
        if study.of(WORST):
            figure = chart(folder / "worst_win_share.png", study, WORST, "the champion's worst win share (%)")
            yield _wide(study, WORST, "The worst case, which it evolved for", "", figure)
        yield _genes(study, folder)
        figure = chart(folder / "opponents.png", study, AGAINST, "the champion's win share (%)")
        yield _wide(study, AGAINST, "The champion against each opponent", "", figure)
    elif study.command in ("match", "tournament"):
        yield _winners(study, folder)
        yield _wide(study, SHARE, "All win shares", "", None)
    else:
        yield _wide(study, METRIC, "Results", "", chart(folder / "metrics.png", study, METRIC, ""))
    firsts = {study.setting(each): each for each in reversed(study.records)}
    pictures = [
        (each.name, path)
        for each in study.records
        if each in firsts.values()
        for path in sorted(each.folder.glob("*.png"))
    ]
    if pictures:
        more = f"The first {_MOST_PICTURES} of {len(pictures)}; the rest are in the runs' folders."
        yield Section("From the runs", more * (len(pictures) > _MOST_PICTURES), pictures=pictures[:_MOST_PICTURES])
