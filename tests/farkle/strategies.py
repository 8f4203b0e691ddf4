"""Random rules and personas."""

from hypothesis import strategies as st

from engine.farkle.personas.classic import ComboHunter, Custom, Fixed, PointMaximizer, Random, RiskAverse
from engine.farkle.personas.expert import Expert
from engine.farkle.personas.solved import MaxScore
from engine.farkle.rules import Rules, Setup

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
        head_start=draw(st.just(0) | multiples(unit, 0, target - 1)),
        farkle_penalty=0 if exact else draw(st.just(0) | multiples(unit, 0, 100)),
    )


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
personas = st.one_of(
    st.builds(Custom, _threshold, st.integers(-300, 300), _dice, st.none() | st.integers(1000, 5000)),
    experts,
    st.builds(ComboHunter, _threshold, _dice, st.integers(2, 6)),
    st.builds(RiskAverse, _threshold, _dice, _threshold, _dice),
    st.builds(Fixed, _threshold, _dice),
    st.builds(PointMaximizer, _threshold, _dice),
    st.builds(Random, st.floats(0.1, 1)),
    st.just(MaxScore()),
)
