"""A finished run of `balance`, with its files and the duels that it offers."""

import base64
from pathlib import Path, PureWindowsPath

from evolve.balance.result import BEST_FILE, BalanceResult, Challenge, Ranked
from evolve.balance.space import PLAYER_KEYS
from evolve.files.bot_file import split_spelled
from evolve.files.text import read_text
from evolve.files.user_code import names_code
from evolve.lab.duels import DuelChoice, is_plain_duel, run_bot, stored_bot
from evolve.lab.lines import Line, path_word
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.runs.session import Watcher


class BalanceRun:
    """Its files are found by name, since a result holds another machine's paths."""

    def __init__(self, catalog: Catalog, record: Record, watcher: Watcher) -> None:
        self._catalog, self.record, self.records = catalog, record, [record]
        result = self.result = BalanceResult.from_json(record.result or {})
        self.can_resume, is_finished = not catalog.is_fetched(record), record.status == "finished"
        self.files = [self._file(each.run_file) for each in result.top]  # the settings of each of the top
        self.has_its_files = is_finished or (self.files[0].exists() and result.wrote(read_text(self.files[0])))
        # As data, since a browser would go on showing what it once had from an address.
        self.plots = {
            path.stem: f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
            for path in (self._file(PureWindowsPath(each).name) for each in result.plots)
            if path.exists() and self.has_its_files
        }
        is_playable = self.has_its_files and is_plain_duel(self.files[0])
        self.duels = [self._duel(each) if is_playable else None for each in result.top]
        self.command = self._line(result) if self.has_its_files else None  # that plays the winner
        self.challengers: dict[str, Path] = {}
        self.challenge_command, self.challenge_duel = None, None
        if (challenge := result.challenge) and is_finished:
            self.challengers = {each.name: self._file(each.run_file) for each in challenge.players if each.run_file}
            self.challenge_command = self._line(challenge)
            self.challenge_duel = self.duels[0] and self._between_challengers(self.duels[0], challenge)

    def _file(self, name: str) -> Path:
        return self._catalog.file(self.record, name)

    def _line(self, played: BalanceResult | Challenge) -> Line:
        command, *words = played.moved_words(lambda name: path_word(self._file(name)))
        return Line(command, tuple(words))

    def _players(self, entry: Ranked, key: str) -> list[str | None]:
        """Return the players that a row may have for a key. The result has only the name of one from the space."""
        if key not in entry.settings:
            return [self.record.settings.get(key)]
        listed = self.record.settings["space"][key]
        players = listed if isinstance(listed, list) else [listed]
        return [each for each in players if split_spelled(each)[0] == entry.settings[key]]

    def _duel(self, entry: Ranked) -> DuelChoice | None:
        """Return a row's rules and bots, unless a bot is a Python class or cannot be told from a namesake."""
        found = [self._players(entry, key) for key in PLAYER_KEYS]
        if any(len(each) != 1 for each in found):
            return None
        (both,), (white,), (black,) = found
        players = str(white or both), str(black or both)
        if any(not split_spelled(each)[1] and names_code(each) for each in players):
            return None
        return DuelChoice(path_word(self._file(entry.run_file)), stored_bot(players[0]), stored_bot(players[1]))

    def _between_challengers(self, winner: DuelChoice, challenge: Challenge) -> DuelChoice:
        most_played = challenge.first[0].name, challenge.second[0].name
        white, black = (
            run_bot(self.record, self.challengers[name]) if name in self.challengers else usual
            for name, usual in zip(most_played, (winner.white, winner.black), strict=True)
        )
        return DuelChoice(path_word(self._file(BEST_FILE)), white, black)
