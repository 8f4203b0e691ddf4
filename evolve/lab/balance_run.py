"""A finished run of `balance`, with its files and the duels that it offers."""

import base64
import re
import shlex
from pathlib import Path, PureWindowsPath

from evolve.balance.balancing import BEST_FILE
from evolve.balance.challenge import CHALLENGERS_FOLDER
from evolve.balance.challengers import SEATS
from evolve.balance.space import PLAYER_KEYS
from evolve.files.bot_file import split_spelled
from evolve.files.text import read_text
from evolve.files.user_code import names_code
from evolve.lab.duels import DuelChoice, is_plain_duel, run_bot, stored_bot
from evolve.lab.lines import Line, path_word
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.results import Fields
from evolve.runs.session import Watcher


class BalanceRun:
    """Its files are found by name, since a result holds another machine's paths."""

    def __init__(self, catalog: Catalog, record: Record, watcher: Watcher) -> None:
        watcher.progress("Reading the run", None)
        self._catalog, self.record, self.records, self.result = catalog, record, [record], record.result or {}
        self.can_resume = not catalog.is_fetched(record)
        self._best, top = catalog.file(record, BEST_FILE), self.result["top"]
        self.files = [self._file(entry["file"], "top/") for entry in top]  # the settings of each of the top
        # A resumed run replaces its files some time before its result. Each names the search that it is from.
        found_by, first = f"{self.result.get('found_by', '')}\n", self.files[0]
        self.has_its_files = record.status == "finished" or (first.exists() and found_by in read_text(first))
        # As data, since a browser would go on showing what it once had from an address.
        self.plots = {
            path.stem: f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
            for path in map(self._file, self.result["plots"])
            if path.exists() and self.has_its_files
        }
        is_playable = self.has_its_files and is_plain_duel(self.files[0])
        self.duels = [self._duel(*each) if is_playable else None for each in zip(top, self.files, strict=True)]
        self.challengers: dict[str, Path] = {}
        self.command = self._moved(self.result["command"])  # that plays the winner
        self.challenge_command, self.challenge_duel = "", None
        if (challenge := self.result.get("challenge")) and record.status == "finished":
            players = (each for seat in SEATS for each in challenge[seat] if each["file"])
            self.challengers = {each["name"]: self._file(each["file"], f"{CHALLENGERS_FOLDER}/") for each in players}
            self.challenge_command = self._moved(challenge["command"])
            self.challenge_duel = self.duels[0] and self._between_challengers(self.duels[0], challenge)

    def _file(self, stored: str, folder: str = "") -> Path:
        return self._catalog.file(self.record, folder + PureWindowsPath(stored).name)

    def _moved(self, command: str) -> str:
        """Return a stored command with the present paths of the run's files."""
        _, name, settings, *rest = shlex.split(command.replace("\\", "/"))
        words = [f"{settings.partition('=')[0]}={path_word(self._best)}"]
        for word in rest:
            found = re.fullmatch(rf"(white|black)=.*\b{CHALLENGERS_FOLDER}/([^/]*)\.yaml", word)
            own = found and self.challengers.get(found[2])
            words.append(f"{found[1]}={path_word(own)}" if found and own else word)
        return str(Line(name, tuple(words)))

    def _players(self, entry: Fields, key: str) -> list[str | None]:
        """Return the players that a row may have for a key. The result has only the name of one from the space."""
        if key not in entry["settings"]:
            return [self.record.settings.get(key)]
        listed = self.record.settings["space"][key]
        players = listed if isinstance(listed, list) else [listed]
        return [each for each in players if split_spelled(each)[0] == entry["settings"][key]]

    def _duel(self, entry: Fields, file: Path) -> DuelChoice | None:
        """Return a row's rules and bots, unless a bot is a Python class or cannot be told from a namesake."""
        found = [self._players(entry, key) for key in PLAYER_KEYS]
        if any(len(each) != 1 for each in found):
            return None
        (both,), (white,), (black,) = found
        players = str(white or both), str(black or both)
        if any(not split_spelled(each)[1] and names_code(each) for each in players):
            return None
        return DuelChoice(path_word(file), stored_bot(players[0]), stored_bot(players[1]))

    def _between_challengers(self, winner: DuelChoice, challenge: Fields) -> DuelChoice:
        most_played = (challenge[seat][0]["name"] for seat in SEATS)
        white, black = (
            run_bot(self.record, self.challengers[name]) if name in self.challengers else usual
            for name, usual in zip(most_played, (winner.white, winner.black), strict=True)
        )
        return DuelChoice(path_word(self._best), white, black)
