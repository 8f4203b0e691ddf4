"""Errors whose message is written for the user."""


class UserError(ValueError):
    """Input that cannot be used. The command line prints the message without a traceback."""


class BeyondExactError(UserError):
    """The exact methods do not reach these rules or players. Only the caller knows whether it could simulate."""


class SettingError(UserError):
    """One setting is wrong. The reader of settings adds the file and line that `key` came from."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"
