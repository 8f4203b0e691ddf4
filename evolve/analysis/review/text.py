"""A review in words and rows, for the terminal and the lab."""

from collections.abc import Iterator
from typing import Any

from engine.statistics import Estimate
from evolve.analysis.grade import Habit
from evolve.analysis.review.results import Account, PlayerReview, Review
from evolve.files.write import short_path
from evolve.output.terminal import heading, percent, table
from evolve.output.words import listed

_MOST_OUTCOMES = 16
LUCK_AND_PLAY = "Luck and play, in games won"
ABOUT_LUCK = "Luck is what everyone's dice did. Play is what the others gave away, less what the player did."
ACCOUNT = ("at the start", "luck", "play", "result")
Rows = tuple[list[str], list[list[Any]]]  # with their columns


def _points(share: float) -> str:
    return f"{100 * share:.2f}"


def _cost_text(cost: Estimate | None) -> str:
    return f"{100 * cost.value:.3f} ({100 * cost.low:.3f}–{100 * cost.high:.3f})" if cost else "–"


def _share_text(share: Estimate) -> str:
    return f"{share.value:.0%} ({100 * share.low:.0f}–{100 * share.high:.0f})"


def account_cells(account: Account) -> list[str]:
    return [f"{account.start:.2f}", f"{account.luck:+z.2f}", f"{account.play:+z.2f}", f"{account.result:.2f}"]


def about_costs(result: Review) -> Iterator[str]:
    yield "A cost is the win share that a move gives away, in percentage points."
    if result.method == "simulate":
        yield (
            "A simulated cost tends to be too high, since the best of several noisy shares looks better than it is. "
            "The intervals do not allow for that."
        )


def costs(result: Review) -> Rows:
    return ["player", "decisions", "best moves", "cost", "for each decision (95% interval)"], [
        [each.name, each.decisions, percent(each.best_moves, 0), _points(each.cost), _cost_text(each.cost_per_decision)]
        for each in result.players
    ]


def worst_moves(player: PlayerReview) -> Rows:
    return ["throw", "worst moves", "best", "turn so far", "scores", "cost"], [
        [x.throw, x.move, x.best, x.turn, f"{x.me} : {x.opponent}", _points(x.cost)] for x in player.worst
    ]


def habit_text(habit: Habit) -> str:
    return f"{habit.text}: cost {_points(habit.cost)} in all"


def _luck_and_play(result: Review) -> Iterator[Any]:
    yield heading(LUCK_AND_PLAY)
    yield ABOUT_LUCK
    rows = [[each.name, each.games, *account_cells(each.account)] for each in result.players if each.account]
    yield table(["player", "games", *ACCOUNT], rows)
    if len(result.outcomes) <= _MOST_OUTCOMES and any(each.games > 1 for each in result.players):
        rows = [[each.game, each.player, each.score, *account_cells(each.account)] for each in result.outcomes]
        yield table(["game", "player", "score", *ACCOUNT], rows, left=2)


def fit(player: PlayerReview) -> Iterator[str | Rows]:
    if not (player.genes and player.genes_low and player.genes_high and player.agreement):
        yield "No persona is fitted, since the log has no free choice between banking and throwing on."
        return
    yield f"The fitted persona: {player.description}"
    unknown = dict.fromkeys(player.open_genes or (), ", or beyond")
    rows = [
        [gene, value, f"{player.genes_low[gene]} to {player.genes_high[gene]}{unknown.get(gene, '')}"]
        for gene, value in player.genes.items()
    ]
    yield ["gene", "value", "95% interval"], rows
    banks = f", and whether to bank in {_share_text(player.bank_agreement)}" if player.bank_agreement else ""
    yield f"Of moves that it was not fitted to, it predicts {_share_text(player.agreement)}{banks}."


def _player(player: PlayerReview) -> Iterator[Any]:
    yield heading(f"\n{player.name}")
    yield from (each if isinstance(each, str) else table(*each) for each in fit(player))
    if nearest := next((each for each in player.styles if each.name == player.nearest), None):
        equal = f" The log cannot tell it from {listed(player.as_near, 3, 'or')}." if player.as_near else ""
        yield f"Of the built-in styles, {nearest.name} makes the most of these moves, {nearest.agreement:.0%}.{equal}"
    if player.habits:
        yield "The costliest habits, or mistakes that were made more than once:"
    for habit in player.habits:
        yield f"  {habit_text(habit)}"
    (columns, rows), places = worst_moves(player), (f"{x.sheet or ''} {x.row}".strip() for x in player.worst)
    if rows:
        yield table(["row", *columns], [[place, *row] for place, row in zip(places, rows, strict=True)], left=4)


def show_review(result: Review) -> Iterator[Any]:
    how = "exact" if result.method == "exact" else f"simulated, seed {result.seed}"
    yield heading(f"A review of {result.throws:,} {'throw' if result.throws == 1 else 'throws'} in {result.log}: {how}")
    yield result.game.line
    yield from about_costs(result)
    yield table(*costs(result))
    if rows := [[each.name, _cost_text(each.cost_per_decision)] for each in result.styles if each.cost_per_decision]:
        yield table(["a style, on the same throws", "cost for each decision"], rows)
    if result.outcomes:
        yield from _luck_and_play(result)
    for player in result.players:
        yield from _player(player) if player.decisions else ()
    yield f"\nEvery move, CSVs and figures: {short_path(result.output_dir)}"
    if result.pool:
        yield f"Personas: {short_path(result.pool)}"
