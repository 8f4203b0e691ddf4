"""The verdict in plain words, a sentence a line. The first line is its headline."""

from collections.abc import Sequence
from pathlib import Path

from evolve.balance.result import Breaker, Challenge, Combination, Reading, least_even, seat_readings, seat_text
from evolve.files.write import short_path


def verdict(winner: Combination, ranked: Combination, hints: Sequence[str]) -> list[str]:
    """`ranked` is the winner's entry in the top. `hints` follow any miss."""
    goals = {name: each for name, each in winner.metrics.items() if each.met is not None}
    fault, off = winner.degenerate, {name: each for name, each in goals.items() if not each.met}
    earlier = {name: each for name, each in ranked.metrics.items() if name in goals and each.met != goals[name].met}
    lines = [f"These rules are degenerate: {fault}."] if fault else []
    close = [name for name, each in goals.items() if not each.sure or name in earlier]
    if off:
        opening = "Not balanced yet" if fault or off.keys() - close else "Not balanced as measured, but not surely"
        lines.append(f"{opening}: it misses {len(off)} of {len(goals)} goal{'s' if len(goals) > 1 else ''}.")
        lines += [f"{name} is {each.measured}, and should be {each.wanted}." for name, each in off.items()]
    elif not fault:
        lines.append(f"Balanced{' as measured, but not surely' if close else ''}: every goal is met.")
    lines += [
        f"On the games that ranked the top, {name} was {each.measured} and so {'met' if each.met else 'off'}. "
        "This verdict rests on later games."
        for name, each in earlier.items()
    ]
    if close:
        lines.append(f"Too close to be sure of: {', '.join(close)}. More fresh_games would narrow the intervals.")
    return [*lines, *hints] if off or fault else lines


def _breaker_lines(breaker: Breaker, fairness: Reading) -> list[str]:
    player, opening = breaker.player, f"{seat_text(breaker.seat)} takes {fairness.amount(breaker.share or 0)}"
    opening += " with" if player.weight > 0.995 else f" with a mix, of which {player.weight:.0%} is"
    if not player.file:
        return [f"{opening} {player.name}, the usual bot."]
    return [f"{opening} {short_path(Path(player.file))}:", *(f"  {s}" for s in (player.description or "").splitlines())]


def _challenge_headline(winner: Combination, held: bool | None) -> str:
    """Only a balance that the usual bots had can hold or break."""
    if held is None:
        return "Between evolved players the balance is not settled."
    if not winner.is_balanced or not all(each.met for each in seat_readings(winner.metrics).values()):
        return f"Between evolved players the seats are {'in' if held else 'out of'} balance."
    return f"{'The balance held' if held else 'But the balance broke'} against evolved players."


def with_challenge(lines: Sequence[str], winner: Combination, challenge: Challenge) -> list[str]:
    """Add the challenge's answer to a verdict's headline, and its reasons to the end."""
    (headline, *reasons), seats = lines, seat_readings(challenge.metrics)
    name, fairness = least_even(challenge.metrics)
    said = f"the seat furthest from even is {name}, which" if challenge.gaps else name
    reasons.append(f"Between the best players found, {said} is {fairness.measured}, and should be {fairness.wanted}.")
    found = [share for row in challenge.gaps or challenge.meetings for share in row]
    span = f"It is {min(found):.1%} to {max(found):.1%}"
    if challenge.gaps:
        span = f"The furthest seat is {100 * min(found):.1f} to {100 * max(found):.1f} points from even"
    reasons.append(f"{span} among the players of {len(challenge.gaps or challenge.meetings)} separate trials.")
    if challenge.unsettled:
        reasons.append(challenge.unsettled)
    if challenge.degenerate:
        reasons.append(f"The best players' games are degenerate: {challenge.degenerate}.")
    if off := [name for name, each in challenge.metrics.items() if name not in seats and each.sure and not each.met]:
        reasons.append(f"The best players' games miss these other goals: {', '.join(off)}.")
    if challenge.broken_by:
        reasons += _breaker_lines(challenge.broken_by, fairness)
    elif not any(each.file and each.weight for each in challenge.players):
        reasons.append("No challenger bettered the usual bots.")
    return [f"{headline} {_challenge_headline(winner, challenge.held)}", *reasons]
