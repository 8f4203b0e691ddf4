"""The rules that a tab has on offer: the presets, and the tables that were edited, loaded or brought by a champion."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from engine.farkle.rules import Rules
from evolve.settings.rules import is_changed_preset, preset, same_table
from evolve.settings.shipped import options


def _titles(rules: Rules) -> Iterator[str]:
    """Yield what these rules may be listed as, the best first."""
    is_changed = is_changed_preset(rules)
    yield f"{rules.name} (changed)" if is_changed else rules.name
    yield from (f"{rules.name} (changed {number})" if is_changed else f"{rules.name} ({number})" for number in count(2))


class RuleSets(NamedTuple):
    """Each is kept as it was last played, and none ever takes the place of another."""

    listed: Mapping[str, Rules]  # by title. The one in play stands here as it was when it was chosen
    title: str
    rules: Rules

    @property
    def _kept(self) -> dict[str, Rules]:
        return {**self.listed, self.title: self.rules}

    def choosing(self, title: str) -> "RuleSets":
        """A preset keeps its target, but brings no players with it."""
        rules = self._kept[title]
        return RuleSets(self._kept, title, replace(rules, players=2) if title in options("rules") else rules)

    def taking(self, rules: Rules) -> "RuleSets":
        """Play rules from elsewhere."""
        return _listing(self._kept, rules)

    def edited(self, rules: Rules) -> "RuleSets":
        """Change the rules in play. A changed preset, or a named table under a new name, becomes another table."""
        was_unnamed, is_unnamed = is_changed_preset(self.rules), is_changed_preset(rules)
        if (rules.name, is_unnamed) == (self.rules.name, was_unnamed):
            return self._replace(rules=rules)
        listed = dict(self.listed if self.title in options("rules") else self._kept)
        if was_unnamed:
            del listed[self.title]
        # An edit may pass through the values of an earlier one, whose table the next would then overwrite.
        return _listing(listed, rules, may_join=not is_unnamed)


def _listing(listed: Mapping[str, Rules], rules: Rules, may_join: bool = True) -> RuleSets:
    """Play these rules under the first title that is free, or is already theirs."""
    title = next(x for x in _titles(rules) if x not in listed or (may_join and same_table(listed[x], rules)))
    return RuleSets({**listed, title: rules}, title, rules)


def first_rule_sets(rules: Rules) -> RuleSets:
    return _listing({name: preset(name) for name in options("rules")}, rules)
