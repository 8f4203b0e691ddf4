"""Taking evolved players out of their runs."""

import textwrap
from pathlib import PureWindowsPath
from typing import NamedTuple

from engine.errors import UserError
from engine.farkle.rules import Rules, Setup
from evolve.evolution.champion import CHAMPION_FILE, strategy_file
from evolve.evolution.results import EvolveResult, SelfPlayResult, TradeOffResult
from evolve.evolution.self_play import MIX_FILE
from evolve.evolution.trade_off import FRONT_FOLDER
from evolve.files import schema
from evolve.files.bot_file import bot_parts
from evolve.files.dice_lists import dice_ids
from evolve.files.persona_file import Player, player_from
from evolve.files.text import read_text
from evolve.files.write import shell_path, yaml_text
from evolve.files.yaml_data import parse
from evolve.games.bots import genes_text
from evolve.games.custom.weights import weights_text
from evolve.games.registry import needed_code, plays_farkle, recorded_game
from evolve.games.stated import StatedGame
from evolve.runs.catalog import Catalog
from evolve.runs.record import Record
from evolve.settings.rules import setup_fields


class Evolved(NamedTuple):
    text: str  # of a player's file whose origin names the run
    record: Record
    file: str  # in the run's folder

    def in_farkle(self) -> tuple[Player, Setup]:
        """The persona, and what it evolved for."""
        stored, path = self.record.settings, self.record.folder / self.file
        setup = Setup(schema.read(Rules, stored["rules"]), stored["endgame"])
        return player_from(parse(self.text, str(path)), path.stem), setup

    @property
    def description(self) -> str:
        """How it plays. No designer's class is loaded for that, so a bot that needs one only has its genes listed."""
        if plays_farkle(self.record.settings):
            player, setup = self.in_farkle()
            return player.persona.describe(setup.rules)
        genes = schema.as_data(bot_parts(parse(self.text, self.file), self.file)["genes"])
        if needed_code(self.record):
            if self.record.settings["genome"]["name"] == "weighted":
                return weights_text(schema.read_value(dict[str, float], genes, "genes"))
            return genes_text(genes)
        game = recorded_game(self.record, self.record.folder)
        bot = game.with_genes({name: game.gene_value(name, value, f"genes.{name}") for name, value in genes.items()})
        return " ".join(game.outline(Player(self.file, bot)).splitlines())

    @property
    def dice(self) -> list[str]:
        return dice_ids(self.in_farkle()[0].persona.dice, 0) if plays_farkle(self.record.settings) else []

    def stated(self) -> StatedGame:
        if plays_farkle(self.record.settings):
            return StatedGame.from_json(setup_fields(self.in_farkle()[1]))
        return StatedGame(game=schema.as_data(parse(self.text, self.file)["origin"])["game"])


def _with_ids(catalog: Catalog, record: Record, file: str) -> Evolved:
    ids = {"run_id": record.id} | ({"sweep_id": record.sweep_id} if record.sweep_id else {})
    # Added to the text, so that the rest of the file stays as the run wrote it.
    lines = textwrap.indent(yaml_text(ids), "  ")
    return Evolved(read_text(catalog.file(record, file)).replace("\norigin:\n", f"\norigin:\n{lines}", 1), record, file)


def evolved(catalog: Catalog, record: Record, generation: int | None = None, rank: int = 1) -> Evolved:
    """A run's champion, or one of the best of a generation."""
    if record.status == "damaged":
        raise UserError(record.error)
    path = catalog.file(record, file := strategy_file(generation, rank) if generation else CHAMPION_FILE)
    if not path.exists() or (not generation and not record.result):
        run = f"run {record.id[:8]} ({record.name})"
        if generation and rank > 1 and catalog.file(record, strategy_file(generation, 1)).exists():
            raise UserError(
                f"rank: generation {generation} of {run} has no rank {rank}; keep_best sets how many are saved"
            )
        last = (record.result or {}).get("generations") or len(list(record.folder.glob("best/*_rank-1.yaml")))
        if generation and last:
            raise UserError(f"generation: {run} has generations 1 to {last}, so no {generation}")
        how = "Export one of its generations with generation=, or finish it" if last else "Finish it"
        raise UserError(
            f"{run} is {record.status} and has no champion. {how}: farkle evolve resume={shell_path(record.folder)}"
        )
    found = _with_ids(catalog, record, file)
    found.stated()  # which refuses a damaged file
    return found


def front_of(catalog: Catalog, record: Record) -> dict[str, Evolved]:
    """The members of a trade-off's front by their files' names, the champion first. Other runs have none."""
    result = record.result and EvolveResult.from_json(record.result)
    names = [PureWindowsPath(each.file).name for each in result.front] if isinstance(result, TradeOffResult) else []
    return {name: _with_ids(catalog, record, f"{FRONT_FOLDER}/{name}") for name in names}


def mix_of(catalog: Catalog, champion: Evolved) -> dict[str, str]:
    """The text of a self-play champion's mix and of its members, by their paths in a folder. Others have none."""
    record = champion.record
    result = record.result and EvolveResult.from_json(record.result)
    if not isinstance(result, SelfPlayResult) or champion.file != CHAMPION_FILE:
        return {}
    files = ["/".join(PureWindowsPath(each.file).parts[-2:]) for each in result.mix]
    texts = {file: _with_ids(catalog, record, file).text for file in files}
    return texts | {MIX_FILE: read_text(catalog.file(record, MIX_FILE))}
