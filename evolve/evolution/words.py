"""What a search found, in words and as the cells of a table."""

from evolve.evolution.results import BoundHit, DiceResult, EvolveResult, RankedSet, SelfPlayResult
from evolve.files.names import set_words
from evolve.output.terminal import percent
from evolve.stats.differences import estimate_points, share_points
from evolve.stats.equilibrium import NO_GUARANTEE

SET_COLUMNS = ["rank", "dice", "win share", "mean turn", "farkle chance"]


def bound_sentence(hit: BoundHit) -> str:
    return (
        f"A bound held the search back: {hit.gene} may not go {'above' if hit.side == 'high' else 'below'} "
        f"{hit.bound}, but at {hit.value} the champion gains {100 * hit.gain:.2f} points."
    )


def exploitability_sentences(result: SelfPlayResult) -> list[str]:
    """The exact figure leads, since what a search finds within its own genome can be far too low."""
    exact = result.exact_exploitability
    found = f"The best answer that the search found wins {estimate_points(result.exploitability)} points above"
    if (even := result.stated.even_share or 0.5) < 0.5:
        lead = f"{found} the even share of {even:.2%}, at a table that is drawn from the mix."
        return [lead, f"That is a lower bound of what one player can gain there. {NO_GUARANTEE}"]
    found += " one half"
    if exact is None:
        return [f"{found} against the mix.", "That is a lower bound of its exploitability, which may be far higher."]
    if len(result.mix) == 1:
        best = f"the best possible answer wins {0.5 + exact:.2%}"
        lead = f"The exact exploitability is {share_points(exact)} points: {best}."
    else:
        told = f"a perfect player who is told which member of the mix it faces wins {0.5 + exact:.2%}"
        lead = f"The exact exploitability is at most {share_points(exact)} points: {told}."
    return [lead, f"{found}."]


def exploitability_text(result: EvolveResult) -> str:
    """The figure that leads, in points, as the bound that it is."""
    if not isinstance(result, SelfPlayResult):
        return ""
    if (exact := result.exact_exploitability) is None:
        return f"at least {estimate_points(result.exploitability)}"
    return share_points(exact) if len(result.mix) == 1 else f"at most {share_points(exact)}"


def _mean_text(row: RankedSet) -> str:
    return "unbounded" if row.mean_turn is None else f"{row.mean_turn:,.0f}"


def set_cells(row: RankedSet) -> list[str]:
    return [str(row.rank), set_words(row.dice), percent(row.win_share, 3), _mean_text(row), percent(row.farkle_chance)]


def search_sentence(found: DiceResult) -> str:
    possible, screened, measured = found.sets_possible, found.sets_screened, found.sets_measured
    if possible == 1:
        return "These dice make only one set."
    if measured == possible:
        return f"All {possible:,} different sets were worked out exactly."
    tried = f"All {possible:,}" if screened == possible else f"{screened:,} of {possible:,}"
    return f"{tried} different sets were screened, and {measured:,} of them worked out exactly."


def mean_turn_sentence(found: DiceResult) -> str:
    best, other = found.sets[0], found.best_mean_turn_set
    if other.rank == 1:
        whole = found.sets_shortlisted == found.sets_possible
        return f"The best set also has the best mean turn{'' if whole else ' that was found'}."
    return (
        f"The best mean turn is not the best set. The set of {set_words(other.dice)} has a mean turn of "
        f"{_mean_text(other)} against {_mean_text(best)}, but wins "
        f"{percent(other.win_share, 3)} against {percent(best.win_share, 3)}."
    )
