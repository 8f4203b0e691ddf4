import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine.errors import UserError
from engine.generic import cache
from engine.generic.errors import RulesError
from engine.generic.runner import Bot, prepare
from evolve.files.user_code import UserCode
from tests.engine.generic.support import (
    COIN_PIG,
    EXAMPLES,
    GAMES,
    OPTIMAL,
    RANDOM,
    WEIGHTED,
    assert_same_games,
    coin_pig,
    own,
    runner_of,
)

MCTS = Bot("mcts", 12)


def both_ways(*arguments, **keywords):
    return [runner_of(*arguments, compile=each, **keywords) for each in (True, False)]


def written(text, name="Game", compile=True):
    Path("game.py").write_text(text)
    code = UserCode.named(f"game.py:{name}")
    return prepare(code.load(), {}, {code.origin: code.source}, compile=compile)


@pytest.mark.parametrize("bots", [[MCTS, own("moody")], [WEIGHTED, OPTIMAL], [RANDOM, MCTS, WEIGHTED]])
def test_every_bot_plays_the_same_games_compiled_and_plain(bots):
    assert_same_games(both_ways("MoodyPig", COIN_PIG, players=len(bots)), bots)


@pytest.mark.parametrize("compile", [True, False])
def test_a_trace_is_the_game_as_it_is_stepped_through(compile):
    pig, bots = coin_pig(compile=compile, target=6), [OPTIMAL, MCTS]
    for number, trace in enumerate(pig.traces(bots, 5, range(6))):
        play, views = pig.begin(bots, 5, number, False), pig.views(trace.positions)
        for seat, offer, made, view in zip(trace.seats, trace.offers, trace.made, views, strict=True):
            assert (play.player, play.moves, play.view(OPTIMAL), play.choose()) == (seat, offer, view, made)
            play.make(made)
        assert (play.moves, play.winners) == ([], trace.winners)


def test_traces_tell_apart_what_is_on_offer():
    caravan = runner_of("Caravan", EXAMPLES / "caravan.py", players=3)
    for number, trace in enumerate(caravan.traces([RANDOM] * 3, 5, range(20))):
        play = caravan.begin([RANDOM] * 3, 5, number, False)
        for offer, made in zip(trace.offers, trace.made, strict=True):
            assert play.moves == offer
            play.make(made)


def test_lists_that_share_parts_outlast_the_collector():
    assert_same_games(both_ways("Collector"), [Bot("mcts", 3), WEIGHTED], games=2)


def test_the_hidden_example_plays_the_same_games_compiled_and_plain():
    assert_same_games(both_ways("Caravan", EXAMPLES / "caravan.py", players=3), [MCTS, WEIGHTED, RANDOM], games=2)


_LEAVES = ["self.step", "move[-1]", "self.points[self.player]", "len(self.pile)", "random.randint(-3, 6)", "2", "True"]
_SHAPES = [
    *("({} + {})", "({} - {})", "({} * {})", "({} // (abs({}) + 1))", "({} % (1 - 2 * {}))", "({} ^ {})", "({} < {})"),
    *("max({}, {})", "({} or {})", "({} if self.pile else {})", "sum(x > {} for x in self.pile[{} % 3 :])"),
    *("int({} / 3 + {} * 0.25)", "({} in self.pile[: {}])", "sorted([{}, {}, 1])[1]"),
]
_STEPS = [
    *(
        "self.points[self.player] += {} % 7",
        "self.pile.append({} % 9)",
        "self.pile = [x for x in self.pile if x != {}]",
    ),
    *("self.pile.insert({}, 4)", "self.pile, self.spare = self.spare, self.pile[: {}]", "random.shuffle(self.pile)"),
    *("self.spare = self.pile", "self.player = {} % self.players", "self.spare += [{} % 5] * 2"),
    "if {} and self.pile: self.points[-1] += self.pile.pop()",
    "for place, x in enumerate(self.spare[:4]): self.points[place % 2] -= x == {}",
]
_numbers = st.recursive(
    st.sampled_from(_LEAVES), lambda inner: st.builds(str.format, st.sampled_from(_SHAPES), inner, inner), max_leaves=5
)
_steps = st.lists(st.builds(str.format, st.sampled_from(_STEPS), _numbers), min_size=12, max_size=16)
_GENERATED = """
class Game:
    players = {players}

    def start(self, random):
        self.player, self.step, self.points, self.pile, self.spare = 0, 0, [0] * self.players, [1, 2], []

    def moves(self):
        for option in range(3 * (self.step < 9)):
            if option != len(self.pile) % 4:
                yield ("take", option, self.step) if option else (option,)

    def make(self, move, random):
        self.step, self.player = self.step + 1, (self.player + 1) % self.players
        {steps}

    def redeal(self, player, random):
        {redeal}

    def outcome(self, player):
        return self.points[player]

    def feature_points(self, player):
        return self.points[player]

    def metric_trace(self):
        return sum(place * x for place, x in enumerate(self.pile + self.spare + self.points))
"""


def _generated_games_agree(steps, players, redeal):
    text = _GENERATED.format(players=players, steps="\n        ".join(steps), redeal=redeal)
    runners = [written(text, compile=each) for each in (True, False)]
    assert runners[0].compiled, runners[0].note
    assert_same_games(runners, [RANDOM] * players, games=40)
    assert_same_games(runners, [Bot("mcts", 5), *[RANDOM] * (players - 2), WEIGHTED], games=1)


_games = given(_steps, st.integers(2, 5), st.sampled_from(["pass", "random.shuffle(self.spare)"]))
test_generated_games_agree = settings(max_examples=3, phases=[Phase.generate])(_games(_generated_games_agree))
test_many_generated_games_agree = pytest.mark.full(settings(max_examples=40)(_games(_generated_games_agree)))


@pytest.mark.parametrize("future", [False, True])
@pytest.mark.parametrize("bot", [Bot("mcts", 60), WEIGHTED, own("cheat"), Bot("evolved", values={"place": 0})])
def test_no_bot_names_a_hidden_card_or_a_coming_die_better_than_chance(bot, future):
    runner, count = runner_of("Guess", genes={"place": [0, 1]}, future=future), 8000
    share = np.mean(runner.play([bot, RANDOM], 5, range(count), False).winners == 1)
    assert share == pytest.approx(1 / 4, abs=4 * (3 / 16 / count) ** 0.5)


def test_a_game_that_shuffles_without_redeal_is_refused_only_to_bots_that_look_ahead():
    runner = written(GAMES.read_text().replace("def redeal", "def other"), "Guess", compile=False)
    assert len(runner.play([own("cheat"), RANDOM], 1, range(2), False).winners) == 2
    for bot in (MCTS, WEIGHTED, OPTIMAL):
        with pytest.raises(UserError, match=r"def redeal\(self, player, random\)"):
            runner.play([bot, RANDOM], 1, range(2), False)


def test_mcts_holds_the_draw_against_optimal_play():
    assert set(runner_of("Noughts").play([Bot("mcts", 3000), OPTIMAL], 1, range(20), True).winners.tolist()) == {3}


def test_a_game_is_the_same_alone_in_any_block_step_by_step_and_in_threads():
    runner, bots = pickle.loads(pickle.dumps(coin_pig(target=6, players=3))), [MCTS, RANDOM, WEIGHTED]
    whole = runner.play(bots, 9, range(12), True)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda n: runner.play(bots, 9, range(n, n + 1), True), range(12)))
    assert [each.moves[0] for each in parts] == whole.moves.tolist()
    play = runner.begin(bots, 9, 7, True)
    play.make(play.choose())
    play.view(Bot("mcts", 20))
    assert (play.finish(), len(play.made)) == (whole.winners[7], whole.moves[7])
    assert runner.metrics == {"tails": False, "shut_out": True}


def test_with_swapped_seats_the_next_bot_starts_each_game():
    games = coin_pig(players=3).play([own("idle"), own("bold"), own("idle")], 1, range(6), True)
    assert games.winners.tolist() == [2, 1, 4] * 2


@pytest.mark.parametrize(
    ("fault", "mark", "error"),
    [
        (1, "index", "IndexError"),
        (2, "endless", "did not end"),
        (3, "overflow", "OverflowError"),
        (4, "division", "ZeroDivisionError"),
        (6, "memory", "too much memory"),
        (7, "attribute", "no attribute 'missing'"),
        (8, "recursion", "RecursionError"),
    ],
)
def test_a_mistake_gets_its_file_its_line_and_the_moves_that_led_there(fault, mark, error):
    line = next(n for n, text in enumerate(GAMES.read_text().splitlines(), 1) if text.endswith(f"# {mark}"))
    with pytest.raises(RulesError) as caught:
        runner_of("Faulty", fault=fault)
    assert str(caught.value).startswith(f"{GAMES}, line {line}: ")
    assert error in str(caught.value)
    assert str(caught.value).endswith("led there: ('add', 0), ('add', 1), ('add', 2).")


def test_a_seat_that_does_not_exist_is_named():
    with pytest.raises(RulesError, match=r"`self\.player` is 2, but the seats are 0 to 1"):
        runner_of("Faulty", fault=5)


_SMALL = """
import random as luck
SEEN = []
class Game:
    def start(self, random):
        self.player, self.left = 0, 5
    def moves(self):
        return range(1, min(self.left, 2) + 1)
    def make(self, move, random):
        {}
        self.left, self.player = self.left - move, 1 - self.player
    def outcome(self, player):
        return self.player == player
    def bot_wrong(self, random):
        return 3
"""


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("self.text = f'{move} taken'", "a string is made from a number"),
        ("SEEN.append(move)", "a constant that all games share"),
        ("for each in {move, 9}: self.last = each", r"sorted\(\.\.\.\)"),
        ("self.most = max(*range(move + 1))", "spreads a list"),
        ("self.text = '%s%s' % (move, 1)", "a string is made"),
        ("self.big = 2**70", "more than 64 bits"),
    ],
)
def test_what_is_not_compiled_runs_with_a_note(line, reason):
    runner = written(_SMALL.format(line))
    assert not runner.compiled
    assert re.search(rf"game\.py, line 10: .*{reason}", runner.note)
    assert runner.solution().first_share == 1


def test_an_illegal_move_and_global_luck_are_refused():
    with pytest.raises(RulesError, match="line 14: `bot_wrong` gave a move that is not among the legal ones"):
        written(_SMALL.format("pass"), compile=False).play([own("wrong"), RANDOM], 1, range(1), False)
    with pytest.raises(RulesError, match="global generator"):
        written(_SMALL.format("self.die = luck.randint(1, 6)"), compile=False)
    with pytest.raises(RulesError, match="other games on the same luck"):
        written(_SMALL.format("SEEN.append(move); self.left += len(SEEN) < 9"), compile=False)
    with pytest.raises(UserError, match=r"needs a method make\(self, move, random\)"):
        written(_SMALL.format("pass").replace("move, random):", "move):"))


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("self.own = luck.Random(1)", "generator of its own"),
        ("self.order = luck.random()", "global generator"),
        ("self.rule = lambda: self.left", "line 5: a function that uses self"),
    ],
)
def test_a_constructor_that_copies_could_not_follow_is_refused(line, error):
    with pytest.raises(RulesError, match=error):
        written(_SMALL.format("pass").replace("class Game:", f"class Game:\n    def __init__(self): {line}"))


def test_a_shuffle_that_no_trial_meets_is_still_refused_to_optimal_play():
    runner = written(_SMALL.format("if random.randrange(500) == 0: random.shuffle([1, 2])"), compile=False)
    assert not runner.shuffles
    with pytest.raises(UserError, match="`redeal` is missing"):
        runner.solution()


def test_an_object_may_refer_back_to_its_game():
    runner = written(_SMALL.format("self.owners = [self]"))
    assert runner.solution().first_share == 1


def test_a_star_in_a_pattern_is_not_compiled():
    runner = written(_SMALL.format("match (1, 2, move):\n            case (1, *rest): self.rest = rest"))
    assert "line 10: `[1, *rest]` is not compiled" in runner.note


def test_compiled_code_is_kept_by_the_text_and_serves_other_settings(tmp_path, monkeypatch):
    (file := tmp_path / "coins.py").write_text(f"{COIN_PIG.read_text()}\n")
    runner_of("MoodyPig", file, cache=tmp_path)
    monkeypatch.setattr(cache, "_programs", {})
    monkeypatch.setattr(cache, "compiled", lambda *_: pytest.fail("compiled again"))
    assert (
        runner_of("MoodyPig", file, cache=tmp_path, target=4).play([own("bold")] * 2, 1, range(9), False).moves.min()
        >= 4
    )
    file.write_text(COIN_PIG.read_text().replace("self.turn + 1", "self.turn + 2"))
    with pytest.raises(pytest.fail.Exception, match="compiled again"):
        runner_of("MoodyPig", file, cache=tmp_path)
