"""Messages that the command line and the lab word differently."""

from typing import Self


class Worded(str):
    """A message that names settings of the command line. The lab, which has controls instead, shows `on_page`."""

    on_page: str

    def __new__(cls, text: str, on_page: str = "") -> Self:
        message = super().__new__(cls, text)
        message.on_page = on_page
        return message


def advised(cause: str, advice: str, on_page: str = "") -> Worded:
    return Worded(f"{cause} {advice}", f"{cause} {on_page}".strip())
