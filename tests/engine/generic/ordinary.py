"""Ordinary Python. Each method of `Samples` takes a whole number, and must give the same compiled as it does plain."""

import itertools
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from itertools import combinations, product
from typing import NamedTuple

LINES = [(0, 1, 2), (3, 4, 5), (0, 4, 8), (2, 4, 6), (1, 4, 7)]
VALUES = {"J": 11, "Q": 12, "K": 13, 2: 2}
NEIGHBOURS = ((1,), (0, 2), (1, 3, 0), (2, 0, 1, 3, 2))
ROWS = [[1], [2]]
SAFE = {1, 5, 8}


class Phase(Enum):
    BID = 1
    PLAY = 2


class Piece(Enum):
    KING, KNIGHT = 1, 2

    def __repr__(self):
        return self.name[0]


class Named:
    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        return self.name == other


class Suit(IntEnum):
    CLUBS = 0
    HEARTS = 1


class Card(NamedTuple):
    rank: int
    suit: str = "S"

    def points(self):
        return min(self.rank, 10)


@dataclass(order=True)
class Hand:
    score: int = 0
    cards: list = field(default_factory=list)

    @property
    def size(self):
        return len(self.cards)


class Pile:
    limit = 3

    def __init__(self, top):
        self.items = [top]

    def __len__(self):
        return len(self.items)

    def worth(self):
        return sum(self.items) + self.limit


class DoublePile(Pile):
    def worth(self):
        return 2 * super().worth()


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def evens(items):
    return (each for each in items if each % 2 == 0)


class Samples:
    def __init__(self, unused):
        self.kept = None

    def whole_numbers(self, n):
        return n // 3, n % 3, n // -4, n % -4, -n, ~n, n**3, abs(n), n << 3, n >> 1, n & 6, n | 9, n ^ 5, divmod(n, 7)

    def fractions(self, n):
        x = n / 4
        return x // 0.3, x % -0.7, x**2, 2**n, round(x), int(x), math.floor(x), math.ceil(x), abs(x) ** 0.5, float(n)

    def mathematics(self, n):
        return math.sqrt(n + 9), math.log(n + 10), math.exp(n), math.tanh(n), n.bit_length(), n.bit_count()

    def a_sum_of_fractions(self, n):
        return sum([0.1] * (n + 9) + [1e16, 1.0, -1e16]), sum(x for x in (1, 0.5, True))

    def whole_until_it_is_not(self, n):
        total = 0
        for each in range(n):
            total += each if each < 4 else 0.5
        return repr("whole" if isinstance(total, int) else "fraction"), total

    def truth(self, n):
        return n and "yes", n or None, not n, -2 < n <= 3, [] or n, bool(n), (n > 0) + (n > 1), n > 0 or n < -3

    def errors(self, n):
        return [1, 2, 3][n], 10 // (n + 1), VALUES["J" if n else "A"]

    def unbound(self, n):
        for each in range(n):
            last = each
        return last

    def none_in_arithmetic(self, n):
        return (None if n % 2 else n) + 1

    def aliases(self, n):
        rows = [[0] * 3] * 2
        rows[0][n % 3] = 7
        deck, discard = [1, 2], [n]
        old = discard
        deck, discard = discard, []
        deck += [5]
        return rows, old, discard, old is deck

    def changing_lists(self, n):
        items = list(range(6))
        items.insert(n, 9)
        items.extend(items)
        items.remove(3)
        del items[n % 4]
        items.reverse()
        return items.pop(), items.pop(n % 5), items.index(9), items.count(2), items.copy(), items + [n] * n

    def changed_in_a_loop(self, n):
        items = [n, 1, 1, 2, 1]
        for each in items:
            if each == 1:
                items.remove(each)
        return items

    def slices(self, n):
        items = list(range(7))
        parts = items[n:], items[:n], items[::-1], items[n::2], items[5:n:-2], (1, 2, 3)[1:], tuple(items)[n : n + 2]
        items[1:n] = [8, 8]
        del items[-2:]
        return parts, items

    def sorting(self, n):
        pairs = [(each * n % 3, each) for each in range(6)]
        pairs.sort(key=lambda pair: pair[0], reverse=True)
        return pairs, sorted(pairs), sorted([n, 2, -1], reverse=True), sorted("cab"), max(pairs, key=lambda p: p[0])

    def extremes(self, n):
        return max(n, 1), min(n, 1, 0.5), max(range(n), default=None), min([[2, n], [2, 1], [2]]), max(range(n))

    def comparing(self, n):
        return (1, n) < (1, 2), [n] == (n,), tuple([n, 1]) == (n, 1), [1, n] >= [1], (n, "a") != (1, "a"), n == "a"  # noqa: C409

    def loops(self, n):
        found = []
        for place, (one, two) in enumerate(zip(range(n, 20, 3), reversed([4, 5, 6, 7]), strict=False), start=1):
            if one % 2:
                continue
            if place > 3:
                break
            found.append(one * two)
        else:
            found.append(-1)
        while n > 0:
            n -= 2
            if n == 3:
                break
        else:
            found.append(n)
        return found

    def comprehensions(self, n):
        grid = [[row * column + n for column in range(3)] for row in range(2)]
        flat = [cell for row in grid for cell in row if cell if cell != 2]
        return grid, flat, list(zip(*grid)), any(x > 5 for x in flat), all(flat), next((x for x in flat if x > 4), None)  # noqa: B905

    def generators(self, n):
        squares = (each * each for each in evens(range(n)))
        return sum(squares), list(map(abs, filter(None, [n, 0, -2]))), list(self._countdown(n))

    def _countdown(self, n):
        if n < 0:
            return
        yield from range(n, 0, -1)
        yield "go"

    def unpacking(self, n):
        first, *middle, last = range(n + 4)
        (a, b), c = [first, last], middle
        return self._add(*(a, b), times=2), c, [*middle, n], (*middle, "end")

    def _add(self, one, two=1, *, times=1):
        return (one + two) * times

    def mixed_moves(self, n):
        moves = ["pass", ("take", n), ("swap", 1, n), 7, None]
        move = moves[n % 5]
        if move is None or isinstance(move, int):
            return move
        return move[0] == "take", len(move), move in moves[:2], move[-1]

    def matching(self, n):
        match ["pass", ("take", n), ("swap", 1, n), 7, None][n % 5]:
            case "pass" | "fold":
                return 0
            case ("take", count) if count > 0:
                return count
            case (_, one, two):
                return one + two
            case None:
                return -1
            case other:
                return other

    def strings(self, n):
        cards = [rank + suit for rank in ("10", "J", "Q") for suit in "SH"]
        card = cards[n % 6]
        return card[:-1], card[-1].lower(), card.startswith("1"), f"{card}!", "XO"[n % 2], card[-1] in "HD", card < "K"

    def constants(self, n):
        return LINES[n % 5], [len(each) for each in NEIGHBOURS], sum(NEIGHBOURS[n % 4]), n in SAFE, VALUES.get(n, 0)

    def dicts(self, n):
        squares = {each: each * each for each in range(n)}
        squares[1] = squares.get(1, 0) + 5
        squares.setdefault(-1, 3)
        gone = squares.pop(2, None)
        return list(squares.items()), gone, 3 in squares, max(squares, key=squares.get), sum(squares.values())

    def counting(self, n):
        counts, groups = Counter([n % 3, 1, 1, 2]), defaultdict(list)
        for each in range(n):
            groups[each % 2].append(each)
        return counts.most_common(2), counts[9], sorted(counts.values()), list(groups.values())

    def sets(self, n):
        seen = {n % 3, 1}
        seen.add(5)
        seen.discard(2)
        return (
            sorted(seen | SAFE),
            sorted(seen & SAFE),
            sorted(seen - {1}),
            len(set(range(n))),
            seen <= SAFE,
            max(seen),
        )

    def combinatorics(self, n):
        items = range(n % 5)
        return (
            list(combinations(items, 2)),
            [a + b for a, b in product(items, (0, 10))],
            list(itertools.permutations(items, 2)),
            list(itertools.combinations_with_replacement(items, 2)),
            list(itertools.chain(items, [9])),
        )

    def enums(self, n):
        phase, suit = list(Phase)[n % 2], Suit.HEARTS if n > 0 else Suit.CLUBS
        return phase is Phase.BID, phase.value, phase.name, suit == 1, [4, 5][suit], suit + 1, phase

    def named_tuples(self, n):
        cards = sorted([Card(n, "H"), Card(rank=12)])
        rank, suit = cards[0]
        return rank, suit, cards[1].points(), cards[0].rank, Card(12) in cards

    def objects(self, n):
        hands = [Hand(n), Hand(cards=[1, 2])]
        hands[0].cards.append(n)
        hands[1].score += 2
        pile = DoublePile(n) if n % 2 else Pile(n)
        return max(hands).size, hands[0] == Hand(n, [n]), pile.worth(), bool(pile), isinstance(pile, DoublePile)

    def inner_functions(self, n):
        total = 0

        def add(amount):
            nonlocal total
            total += amount * n
            return total

        return [add(each) for each in range(3)], total, fibonacci(n)

    def a_name_used_again(self, n):
        total, own = 0, [[n]]
        for row in ROWS:
            total += row[0]
        for row in own:
            row.append(total)
        return own

    def reading_times(self, n):
        deck, hand, row = [1, 2, 3, 4, 5], [1, 2, 3], [n, 0, 0]
        dealt, pairs = list(zip(range(n % 4), (deck.pop() for _ in range(5)))), combinations(hand, 2)  # noqa: B905
        hand.pop()
        for place, (one, two) in enumerate(itertools.pairwise(row)):
            row[min(place + 2, 2)] += one + two
        return dealt, deck, list(pairs), row, sum(1 for _ in itertools.permutations(range(n % 8)))

    def equality_of_its_own(self, n):
        return Named("ace" if n else "two") == "ace", list(Piece)[n % 2] == Piece.KING

    def large_numbers_and_floats(self, n):
        return max(-(10**18) + n, 1.5), 10**18 + n + 0.5

    def raising(self, n):
        assert n != 2, "two"
        if n == 3:
            raise ValueError(f"bad {n}")
        return n
