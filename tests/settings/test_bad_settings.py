import re
import subprocess
import sys
from pathlib import Path

import pytest

from evolve import api
from tests.support import farkle

BAD = [
    ("evolve rules.targt=5", "Did you mean rules.target?"),
    ("evolve +targt=5", "targt is not a setting"),
    ("evolve target=5", "Did you mean rules.target?"),
    ("evolve rules.target=0", "rules.target: 0 is out of range; use 1 to 1000000"),
    ("evolve rules.head_start=10000", "must be below the target"),
    ("evolve rules.head_start=-10000", "gives player 1 a start of 10000, which must be below"),
    ("evolve pool.members=[]", "the pool is empty"),
    ("evolve pool.members=[gredy]", "Did you mean greedy?"),
    ("evolve pool.members=[greedy,greedy]", "two members are called greedy"),
    ("evolve pool.add=[missing.yaml]", "there is no file missing.yaml"),
    ("evolve population=10001", "use 2 to 10000"),
    ("evolve genome=expret", "Did you mean expert?"),
    ("evolve genome=expert algorithm=grid", "the limit is 1,000,000"),
    ("evolve genome.genes.risk_dice.high=7", "risk_dice: 7 is out of range"),
    ("evolve genome.genes.threshold.low=2000", "is above high"),
    ("evolve holdout=[greedy]", "would be trained on"),
    ("evolve start=[random]", "cannot express"),
    ("evolve start=[risky] firm_bounds=[risk_dice.low]", "Widen genome.genes.risk_dice"),
    ("evolve rules.farkle_penalty=50000 fitness=exact", "rules.score_floor"),
    ("evolve resume=nowhere", "there is no evolve run or sweep"),
    ("evolve mlflow.uri=mlruns", "folder store"),
    ("match games=1000000000000", "games: 1000000000000 is out of range"),
    ("match games=10,20", "Add -m to sweep"),
    ("evolve rules.target=1000, 2000", "'rules.target=1000,' ends in a comma. A space ends a setting"),
    ("compare players=[greedy, risky]", "ends in a comma"),
    ("evolve generations = 3", "'generations' is not of the form key=value. A space ends a setting"),
    ("evolve rules.target=[1000,2000]", "a sweep has no brackets"),
    ("match games=1,000", "1,000 is ambiguous"),
    ("score rules.melds.aaabb.3=900 dice=[1]", "give all six values"),
    ("score rules.instant_win=[1,1] dice=[1]", "for these dice write [11]"),
    ("match seats=both", "fixed, swap"),
    ("match custom.risk_dice=9", "custom.risk_dice: 9 is out of range"),
    ("match rules.farkle_penalty=50000 method=exact", "rules.score_floor"),
    ("match rules.farkle_penalty=50000 p1=optimal", "rules.score_floor"),
    ("match rules.target=100000 method=exact", "method=simulate"),
    ("solve rules.target=30000", "the limit is 500 (25000 points)"),
    ("solve rules.single_five=49", "steps of 1"),
    ("solve rules.farkle_penalty=50000 against=greedy", "rules.score_floor"),
    ("grade rules.farkle_penalty=50000", "rules.score_floor"),
    ("advise rules.farkle_penalty=50000 dice=[1]", "rules.score_floor"),
    ("advise", "give the throw"),
    ("advise dice=[1] me=75", "steps of 50"),
    ("score dice=[1,7]", "is not a throw"),
    ("score dice=1523361", "is not a throw"),
    ("match game=alpha target=4", "If it is the game's own, write game.target=."),
    ("play games=10 replay=11", "past the batch"),
    ("tournament pool.members=[greedy]", "2 are needed"),
    ("compare", "name 2 to 100 players, not 0"),
    ("compare players=[greedy,greedy]", "two members are called greedy"),
    ("compare players=[greedy,{player:risky,weight:2}]", "a weight has no meaning"),
    ("compare players=[greedy,risky] rules.farkle_penalty=50000 method=exact", "rules.score_floor"),
    ("explain persona=random", "has no genes"),
    ("explain +ranges.treshold=[0,900]", "Did you mean threshold?"),
    ("explain +ranges.threshold=[500,900]", "own 450 between them"),
    ("explain +ranges.risk_dice=[0,7]", "no persona can have risk_dice 7"),
    ("explain tolerance=0", "out of range"),
    ("export", "there is no evolve run"),
    ("report", "there is no run or sweep"),
]


@pytest.mark.parametrize(("words", "message"), BAD)
def test_a_bad_setting_names_its_cause_and_leaves_nothing(words, message):
    with pytest.raises(api.UserError, match=re.escape(message)):
        api.run(*words.split())
    assert not list(Path().iterdir())


def test_a_bad_job_stops_a_sweep_before_the_first_runs():
    assert "rules.target=0" in farkle("evolve", "-m", "rules.target=2000,0", code=2).stderr
    assert not list(Path().iterdir())


def test_heavy_libraries_wait_until_the_settings_are_checked():
    heavy = {"ray", "mlflow", "matplotlib", "deap", "nicegui", "pandas", "filelock", "engine.duel"}
    script = (
        "import sys; from evolve.cli.main import main; sys.argv = ['farkle', 'evolve', 'holdout=[greedy]']; main();"
        f"print(sorted({heavy} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "holdout" in done.stderr
    assert done.stdout.strip() == "[]"


def test_a_named_file_is_replaced_only_on_request():
    Path("mine.yaml").write_text("precious")
    with pytest.raises(api.UserError, match="overwrite=true"):
        api.run("rules", out="mine.yaml")
    assert Path("mine.yaml").read_text() == "precious"
    api.run("rules", out="mine.yaml", overwrite=True)
    assert "target: 10000" in Path("mine.yaml").read_text()
