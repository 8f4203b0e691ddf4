from engine.generic.bookkeeping import read_by_rules

_RULES = """
class Game:
    def make(self, move, random):
        self.load, self._drops = [], self._drops + 1
        self._log.append(move)
        if self._leader != move:
            self._changes += 1
        self._deck = self._stock[1:]
        self.hand.append(self._deck.pop())

    def metric_drops(self):
        return self._drops
"""


def test_only_what_can_reach_the_rules_counts_as_read():
    assert read_by_rules([_RULES]) == {"_deck", "_stock"}
