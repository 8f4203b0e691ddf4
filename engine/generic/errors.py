"""Mistakes in a designer's class."""

from engine.errors import UserError


class RulesError(UserError):
    """The class has failed, which no search may take for an impossible setting."""

    def __init__(self, message: str, cause: type[BaseException] = Exception) -> None:
        super().__init__(message)
        self.cause = cause


class MethodError(Exception):
    """A method gave what it may not. It has the method's name, or `bot` for the bot to move, and the problem."""
