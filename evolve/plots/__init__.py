"""The figures. They take plain numbers and names, and know no game."""

import importlib
from typing import Any


def draw(figure: str, *arguments: Any) -> None:
    """Call a function such as `answers.map_figure`. A process that leaves this to the sidecar loads no matplotlib."""
    module, name = figure.split(".")
    getattr(importlib.import_module(f"{__name__}.{module}"), name)(*arguments)
