"""The rows and the players of a review, from priced games."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain, groupby

import numpy as np

from evolve.analysis.review.players import Tried, fitted, habits, mean_cost, mistake, move_text, tried
from evolve.analysis.review.pricing import Decision, Priced
from evolve.analysis.review.results import Account, Likeness, Outcome, PlayerReview
from evolve.files.persona_file import Player
from evolve.games.farkle.log_rows import Noted
from evolve.plots.data import Course
from evolve.runs.results import Fields

# Styles are tried on about this many decisions in all, but on at least so many of each player's.
_MOST_TRIED, _LEAST_TRIED = 1000, 250
MOST_WORST = 100
Turns = list[list[Decision]]


def _turns_by_player(games: Sequence[Priced]) -> dict[str, Turns]:
    """Each player's turns that hold a decision, with the players in the order of the log."""
    found: dict[str, Turns] = {name: [] for game in games for name in game.played.players if name}
    for game in games:
        for _, turn in groupby(filter(None, game.decisions), lambda each: each.moment.throw.turn_number):
            own = list(turn)
            found[game.played.players[own[0].moment.throw.seat]].append(own)
    return found


def outcomes(game: Priced) -> Iterator[Outcome]:
    (luck, play), played, movers = game.shifts(), game.played, np.array(game.movers)
    for seat, name in enumerate(played.players):
        start, result = game.shares[seat, [0, -1]].tolist()
        cost, gifts = float(game.costs[movers == seat].sum()), float(play[seat, movers != seat].sum())
        account = Account(start=start, luck=float(luck[seat].sum()), gifts=gifts, play=gifts - cost, result=result)
        about: Fields = {"seat": seat + 1, "score": played.end.scores[seat], "finished": played.end.winners is not None}
        yield from [Outcome(game=played.name or "", player=name, cost=cost, account=account, **about)] if name else ()


def move_rows(game: Priced) -> Iterator[Fields]:
    """A row for each throw, and for each offer to take over."""
    played = game.played
    luck = game.shifts()[0] if game.shares.size else None
    for at, ((place, state, _, throw), decision) in enumerate(zip(played.moments, game.decisions, strict=True)):
        seat, unit = throw.seat, state.tables.unit
        yield {
            **Noted.of({"row": place.number, "game": played.name, "player": played.players[seat]}, throw).cells,
            "turn": state.start.turn * unit,
            "me": state.scores[seat],
            "opponent": state.position.opponent * unit,
            "seat": seat + 1,
            "move": decision and move_text(state, decision.move),
            "best": decision and move_text(state, decision.best),
            "cost": decision and decision.cost,
            "luck": None if luck is None else luck.item(seat, at),
            "win_share": None if luck is None else game.shares.item(seat, at + 1),
        }


def course(game: Priced) -> Course:
    played = game.played
    title = f"{'Game ' * played.name.isdigit()}{played.name}: " if played.name else ""
    seats = len(names := [name for name in played.players if name])
    return Course(title + " : ".join(map(str, played.end.scores)), names, game.shares[:seats], game.movers, game.costs)


def _likenesses(*players: dict[str, Tried]) -> list[Likeness]:
    """Over the decisions of all these players."""
    together = defaultdict[str, Tried](lambda: Tried([], []))
    for name, (agreed, costs) in chain(*(each.items() for each in players)):
        together[name].agreed.extend(agreed)
        together[name].costs.extend(costs)
    return [each.likeness(name) for name, each in together.items()]


def _with_fit(player: PlayerReview, turns: Turns) -> PlayerReview:
    if not (found := fitted(turns)):
        return player
    values, lows, highs = ({name: int(each[at]) for name, each in found.fit.genes.items()} for at in range(3))
    return replace(
        player,
        description=found.fit.persona.describe(turns[0][0].moment.game.setup.rules),
        genes=values,
        genes_low=lows,
        genes_high=highs,
        open_genes=found.fit.open_genes,
        lapses=found.fit.lapses,
        agreement=found.agreement,
        bank_agreement=found.bank_agreement,
    )


def _player(
    name: str, turns: Turns, results: Sequence[Outcome], styles: dict[str, Tried], built_in: int
) -> PlayerReview:
    """The first so many of the styles are `built_in`."""
    decisions, own = list(chain(*turns)), [each.account for each in results if each.player == name]
    costs = [each.cost for each in decisions]
    sums = {each.name: sum(getattr(account, each.name) for account in own) for each in fields(Account)}
    ranked = sorted(list(styles)[:built_in], key=lambda each: -sum(styles[each].agreed))
    nearest = [each for each in ranked if not styles[ranked[0]].is_nearer(styles[each])]
    worst = sorted((each for each in decisions if each.cost), key=lambda each: -each.cost)
    return PlayerReview(
        name=name,
        decisions=len(costs),
        cost=sum(costs, 0.0),
        cost_per_decision=mean_cost(costs) if costs else None,
        best_moves=costs.count(0) / len(costs) if costs else None,
        games=len(own),
        account=Account(**sums) if own else None,
        nearest=nearest[0] if nearest else None,
        as_near=nearest[1:],
        styles=sorted(_likenesses(styles), key=lambda each: -each.agreement),
        habits=habits(decisions),
        worst=list(map(mistake, worst[:MOST_WORST])),
    )


def reviews(
    games: Sequence[Priced],
    results: Sequence[Outcome],
    built_in: Sequence[Player],
    styles: Sequence[Player],
    progress: Callable[[float], None],
) -> tuple[list[PlayerReview], list[Likeness]]:
    """Each player, and each style on everyone's throws. Of a long log, styles get evenly spaced decisions."""
    by_player, players, trials = _turns_by_player(games), list[PlayerReview](), []
    most = max(_MOST_TRIED // len(by_player), _LEAST_TRIED)
    for name, turns in by_player.items():
        progress(len(players) / len(by_player))
        every = list(chain(*turns))
        some = [every[at * len(every) // most] for at in range(most)] if len(every) > most else every
        trials.append({each.name: tried(each, some) for each in (*built_in, *styles) if some})
        players.append(_with_fit(_player(name, turns, results, trials[-1], len(built_in)), turns))
    cheapest = sorted(_likenesses(*trials), key=lambda x: x.cost_per_decision.value if x.cost_per_decision else 0)
    return players, cheapest
