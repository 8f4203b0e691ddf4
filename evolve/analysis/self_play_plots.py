"""The picture of self-play: what each round's answer gained, and the mix that it attacked."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from evolve.output.figures import COLOURS, figure, shade_cells


def rounds_figure(path: Path, rounds: Sequence[Mapping[str, Any]], tolerance: float, caption: str) -> Path:
    size = max(len(each["mix"]) for each in rounds)
    weights = 100 * np.array([np.pad(each["mix"], (0, size - len(each["mix"]))) for each in rounds]).T
    with figure(path, (7, 5.5)) as made:
        gains, mixes = made.subplots(2, sharex=True)
        gains.plot([100 * each["gain"] for each in rounds], marker="o", label="the round's answer")
        gains.axhline(100 * tolerance, color=COLOURS[1], linestyle="--", linewidth=1, label="tolerance")
        gains.set_yscale("symlog", linthresh=max(100 * tolerance, 0.01))
        gains.margins(y=0.1)
        gains.yaxis.set_major_formatter("{x:g}")
        gains.set_ylabel("gain against the mix (points)")
        gains.set_title(caption, wrap=True)
        gains.legend()
        gains.grid()
        digits = 0 if len(rounds) <= 20 else None
        shade_cells(mixes, np.where(weights > 0, weights, np.nan), digits, vmin=0, vmax=100)
        mixes.set(xlabel="round", ylabel="member, with its weight in the mix (%)")
        for axis in (mixes.xaxis, mixes.yaxis):
            axis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
        mixes.xaxis.set_major_formatter(lambda place, _: f"{place + 1:g}")
    return path
