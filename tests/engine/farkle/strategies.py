"""Random rules and personas."""

from dataclasses import replace

from hypothesis import strategies as st

from engine.farkle.personas.classic import ComboHunter, Custom, Fixed, PointMaximizer, Random, RiskAverse
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.master import Master
from engine.farkle.personas.solved import MaxScore
from engine.farkle.rules import Rules, Setup
from engine.farkle.tables import score_unit

EXPERT = Expert(
    (350, 250, 450, 1100, 3400, 12000), (210, 110, 135, 190, 340, 540), 80, 70, 2000, 120, -300, 700, 2, 500, 400
)


def multiples(unit, low, high):
    return st.integers(low // unit, high // unit).map(lambda count: count * unit)


@st.composite
def rules(draw, exact=False):
    unit = draw(st.sampled_from([50, 100] if exact else [1, 7, 25, 50]))
    meld, target = st.just(0) | multiples(unit, 0, 1500), draw(st.integers(300, 1500))
    sometimes = st.just(0) | st.integers(0, 500)
    big = "triple_ones flat_four flat_five flat_six low_straight high_straight full_straight three_pairs"
    return Rules(
        **{name: draw(meld) for name in f"{big} four_plus_pair two_triples no_meld".split()},
        single_one=draw(multiples(unit, 100, 200)),
        single_five=draw(multiples(unit, unit, 100)),
        triple_per_pip=draw(multiples(unit, 0, 100)),
        of_a_kind=draw(st.sampled_from(["double", "add", "flat", "none"])),
        name="random",
        target=target,
        ending=draw(st.sampled_from(["equal_turns", "final_round", "immediate"])),
        min_bank=draw(sometimes),
        opening=draw(sometimes),
        head_start=draw(st.just(0) | multiples(unit, 0, target - 1)) * draw(st.sampled_from([1, -1])),
        farkle_penalty=0 if exact else draw(st.just(0) | multiples(unit, 0, 100)),
    )


DIGITS = ["2", "11", "55", "111", "234", "222", "1234", "12345", "11155", "123456", "112233"]
LETTERS = ["aa", "aaa", "aabb", "aaaa", "aaab", "aaabb", "aabbb", "abcde", "aaaaa", "aabbcc", "aaaabb", "aaaaaa"]
WINS = ["111", "234", "2346", "aaaa", "aaabb", "11111", "aabbcc", "aaaaaa"]  # some of them would be farkles


@st.composite
def house_rules(draw, exact=False, penalties=True):
    """For two players, with any of the house rules. With `exact`, they are small enough for the exact methods."""
    base = draw(rules(exact))
    unit = 50 if exact else score_unit(base)
    worth = st.just(0) | multiples(unit, 0, 600 if exact else 1500)
    digits = st.dictionaries(st.sampled_from(DIGITS), worth, max_size=3)
    letters = st.dictionaries(st.sampled_from(LETTERS), worth | st.tuples(*[worth] * 6), max_size=3)
    floor = multiples(unit, -400, 0)
    return replace(
        base,
        dice=draw(st.sampled_from([6, 5])),
        patterns=draw(digits) | draw(letters),
        instant_win=tuple(draw(st.lists(st.sampled_from(WINS), max_size=2))),
        keep=draw(st.sampled_from(["any", "all"])),
        hot_dice=draw(st.sampled_from(["may_bank", "must_throw"])),
        farkle_penalty=draw(st.sampled_from([0, "all", 100, 300])) if penalties else 0,
        penalty_after=draw(st.integers(1, 4 if exact else 6)),
        score_floor=draw(floor if exact else st.none() | floor),
    )


@st.composite
def turn_setups(draw, exact=False, most=1000):
    """With any of the rules that change a turn's course as well. With `exact`, the target is at most `most`."""
    base, landing = draw(house_rules(exact)), draw(st.sampled_from(["exact", "any"]))
    changes = {"target": min(base.target, most), "head_start": base.head_start % 300} if exact else {}
    if landing == "exact":
        unit = score_unit(base := replace(base, **changes))
        changes = {"single_five": unit, "target": -(-base.target // unit) * unit}
    rules = replace(
        base,
        **changes,
        landing=landing,
        piggyback=draw(st.sampled_from([True, False])),
        last_die_tries=draw(st.integers(1, 3)),
        add_to_triple=draw(st.booleans()),
    )
    return Setup(rules, draw(st.booleans()))


def house_setups(exact=False, penalties=True):
    return st.builds(Setup, house_rules(exact, penalties), st.booleans())


def setups(exact=False):
    return st.builds(Setup, rules(exact), st.booleans())


_threshold, _dice, _offset = st.integers(0, 800), st.integers(0, 6), st.integers(-1000, 1000)
experts = st.builds(
    Expert,
    st.tuples(*[st.integers(0, 200 * dice) for dice in range(1, 7)]),
    st.tuples(*[st.integers(0, 600)] * 6),
    *[st.integers(0, 100)] * 2,
    st.integers(2000, 5000),
    st.integers(0, 150),
    _offset,
    _offset,
    st.integers(-8, 12),
    st.integers(0, 400),
    st.integers(-500, 300),
)
masters = st.builds(
    Master,
    bank_at=st.tuples(*[st.integers(0, 200 * dice) for dice in range(1, 7)]),
    slope=st.tuples(*[st.integers(10, 80)] * 6),
    dice_worth=st.tuples(*[st.integers(1, 600)] * 6),
    early=st.tuples(*[st.integers(0, 150)] * 6),
    early_until=st.integers(1, 600),
    behind=st.integers(0, 40),
    ahead=st.integers(0, 40),
    edge=_offset,
    finisher_edge=_offset,
    sprint=st.integers(0, 200),
    sprint_from=st.integers(1, 800),
    closing=st.integers(0, 300),
    margin=st.tuples(*[st.integers(0, 500)] * 6),
)
personas = st.one_of(
    st.builds(Custom, _threshold, st.integers(-300, 300), _dice, st.none() | st.integers(1000, 5000)),
    experts,
    masters,
    st.builds(ComboHunter, _threshold, _dice, st.integers(2, 6)),
    st.builds(RiskAverse, _threshold, _dice, _threshold, _dice),
    st.builds(Fixed, _threshold, _dice),
    st.builds(PointMaximizer, _threshold, _dice),
    st.builds(Random, st.floats(0.1, 1)),
    st.just(MaxScore()),
)
