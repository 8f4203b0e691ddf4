"""What a search for dice found, in words and as the cells of a table."""

from evolve.files.dice_lists import set_words
from evolve.output.terminal import percent, with_interval
from evolve.runs.results import Fields

SHOWN = 10  # sets
COLUMNS = ["rank", "dice", "win share", "mean turn", "farkle chance"]


def _mean_text(mean: float | None) -> str:
    return "unbounded" if mean is None else f"{mean:,.0f}"


def set_cells(row: Fields) -> list[str]:
    shares = percent(row["win_share"], 3), percent(row["farkle_chance"])
    return [str(row["rank"]), set_words(row["dice"]), shares[0], _mean_text(row["mean_turn"]), shares[1]]


def opponent_cells(row: Fields) -> list[str]:
    """A held-out opponent may be one that exact methods do not cover."""
    exact, name = row["exact_win_share"], row["name"] + " (held out)" * (row["role"] == "holdout")
    return [name, with_interval(row, "win_share") if exact is None else percent(exact, 3)]


def search_sentence(found: Fields) -> str:
    possible, screened, measured = (found[f"sets_{key}"] for key in ("possible", "screened", "measured"))
    if possible == 1:
        return "These dice make only one set."
    if measured == possible:
        return f"All {possible:,} different sets were worked out exactly."
    tried = f"All {possible:,}" if screened == possible else f"{screened:,} of {possible:,}"
    return f"{tried} different sets were screened, and {measured:,} of them worked out exactly."


def mean_turn_sentence(found: Fields) -> str:
    best, other = found["sets"][0], found["best_mean_turn_set"]
    if other["rank"] == 1:
        whole = found["sets_shortlisted"] == found["sets_possible"]
        return f"The best set also has the best mean turn{'' if whole else ' that was found'}."
    return (
        f"The best mean turn is not the best set. The set of {set_words(other['dice'])} has a mean turn of "
        f"{_mean_text(other['mean_turn'])} against {_mean_text(best['mean_turn'])}, but wins "
        f"{percent(other['win_share'], 3)} against {percent(best['win_share'], 3)}."
    )
