"""How a finished run states its game, in a heading and on a command line."""

from evolve.files.user_code import short_reference
from evolve.files.write import shell_word, short_path
from evolve.games.registry import needed_code, plays_farkle
from evolve.runs.record import Record
from evolve.settings.dice import stored_ids
from evolve.settings.overrides import override
from evolve.settings.rules import rules_words

GAME_FILE = "game.yaml"  # in the folder of a run of another game than Farkle


def game_words(record: Record) -> list[str]:
    """The settings that choose a finished run's game on a command line."""
    if plays_farkle(record.settings):
        return list(map(shell_word, rules_words(record.settings)))
    named = {"game": short_path(record.folder / GAME_FILE)}
    named |= {key: short_reference(reference) for key, reference in needed_code(record).items()}
    return [shell_word(f"{key}={value}") for key, value in named.items()]


def opponent_words(record: Record) -> list[str]:
    """The settings that give the other side the dice that it had in a finished run."""
    if not record.settings.get("p2_dice"):
        return []
    typed = {key: record.config.get(key) for key in ("p2_dice", "dice_file")}
    typed["p2_dice"] = typed["p2_dice"] or stored_ids(record.settings["p2_dice"])
    return [shell_word(override(key, value)) for key, value in typed.items() if value]


def batch_words(record: Record, player: str) -> list[str]:
    """The words after `farkle` that play a batch with this player in a finished run's game."""
    if plays_farkle(record.settings):
        both = [shell_word(f"p1={player}"), "p2=greedy", *opponent_words(record)]
        return ["match", *both, "seats=swap", "games=1000000", *game_words(record)]
    command, key = ("match", "p1") if "compiled" in (record.result or {}) else ("duel", "white")
    return [command, shell_word(f"{key}={player}"), "seats=swap", *game_words(record)]
