"""A command line gives the jobs, values and folders that a plain Hydra application gives over the same configs."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from evolve import api
from evolve.cli.main import dispatch
from evolve.files.write import write_text
from tests.support import farkle

GLOBAL = "# @package _global_\n"
FILES = {
    "my/study.yaml": "defaults: [match, _self_]\ngames: 12\nhydra:\n  run: {dir: 'runs/${games}_${seed}'}\n",
    "my/experiment/a.yaml": f"{GLOBAL}games: 10\nhydra:\n  sweeper:\n    params:\n      rules.target: 500,1000\n",
    "my/experiment/b.yaml": f"{GLOBAL}hydra:\n  mode: MULTIRUN\n  sweeper: {{params: {{seed: 'range(2,4)'}}}}\n",
    "my/experiment/c.yaml": f"{GLOBAL}defaults:\n  - override /rules: kcd\np1: risky\nrules: {{min_bank: 300}}\n",
    "my/experiment/d.yaml": f"{GLOBAL}games: ${{rules.target}}\n",
    "my/experiment/thesis.yaml": f"{GLOBAL}games: 14\n",
    "my/experiment/deep/e.yaml": f"{GLOBAL}p2: random\n",
    "my/experiment/empty.yaml": GLOBAL,
    "my/rules/house.yaml": "defaults: [zilch]\nname: house\ntarget: 3000\n",
    "my/rules/melds/big.yaml": "# @package rules\nthree_pairs: 750\n",
    "my/rules/melds/small.yaml": "# @package rules\nthree_pairs: 500\n",
    "more/pool/two.yaml": "name: two\nmembers: [greedy, risky]\n",
}
SAME = [
    "rules -m rules=glob(*)",
    "rules -m 'rules=glob([b*,k*,z*],exclude=zilch)' rules.target=500,1000",
    "rules -m -cd my rules=glob(h*)",
    "match -m seed=1,2 seed=3",
    "match -m seed=1,2 seed=3,4",
    "match -m seed=3 games=10 seed=1,2",
    "match -m seed=1,2 ++seed=3",
    "match seed=1 ++seed=3",
    "match ++seed=3 seed=1",
    "match seed=1 rules.target=500 rules=kcd rules=basic rules.target=700",
    "match seed=1 ~personas.risky +personas.mine={kind:max-score} p1=mine",
    "match seed=1 custom={threshold:300} custom.threshold=350 custom={risk_dice:3} p1=custom",
    "match -m seed=range(1,6,2) p1=choice(greedy,risky)",
    "match -m 'seed=sort(3,1,2,reverse=true)' games=int(10.7)",
    "match -m seed=tag(a,choice(1,2)) games=1e3",
    "match seed=7 games=${seed}0 p2=${p1}",
    "match seed=7 hydra.run.dir=runs/${seed}",
    "match -m seed=1,2 hydra.sweep.dir=s hydra.sweep.subdir=${hydra.job.num}",
    "match -m seed=1,2 rules=kcd,basic hydra.sweep.dir=s hydra.sweep.subdir=${rules.name}/${seed}",
    "match -m seed=1,2 p1=risky hydra.sweep.dir=s hydra.sweep.subdir=${hydra.job.override_dirname}",
    "match -m seed=1 games=2,4 hydra.sweep.dir=s/${hydra.job.name} hydra.job.name=mine "
    "hydra.sweep.subdir=${hydra.job.override_dirname} hydra.job.config.override_dirname.exclude_keys=[seed]",
    "match seed=1,2 hydra.mode=MULTIRUN",
    "match -cd my -cn study seed=5 games=20",
    "match -cd my -m +experiment=a seed=1",
    "match -cd my -m +experiment=a seed=1 rules.target=700,800,900",
    "match -cd my -m +experiment=a seed=1 rules.target=700",
    "match -cd my +experiment=a seed=1",
    "match -cd my +experiment=b",
    "match -cd my -m +experiment=c,d,empty seed=1",
    "match -cd my +experiment=c rules=basic seed=1",
    "match -cd my +experiment=deep/e seed=1",
    "match -cd my +experiment/deep=e seed=1",
    "match -cd my +experiment=[c,d] seed=1",
    "rules -cd my rules=house",
    "rules -cd my -m +rules/melds=big,small",
    "rules out=${hydra:runtime.output_dir}/saved.yaml hydra.run.dir=here",
    "tournament seed=1 hydra.searchpath=[file://more] pool=two",
    "tournament -m seed=1 pool.members=[greedy,risky],[random,custom]",
    "evolve -m seed=1 algorithm.sigma=0.125,0.25",
    "evolve -m seed=1 stop.seconds=1.125,10.000,2.5 genome=classic,expert",
    "evolve -m +experiment=thesis",
    "evolve -m +experiment=smoke",
    "duel -m seed=1 game=alpha,gamma game.life=5,6 ++game.life=7 hydra.sweep.dir=s hydra.sweep.subdir=${hydra.job.id}",
    "duel seed=1 game.life=15 hydra.run.dir=${hydra.job.override_dirname}",
    "balance seed=1 ideal=default ideal.rounds={median:12}",
]
REFUSED = [
    ("evolve -m algorithm.sigma=interval(0.1,0.3)", "algorithm.sigma=interval(0.1,0.3): an interval"),
    ("evolve -m algorithm.sigma=tag(log,interval(0.1,0.3))", "an interval has no steps"),
    ("match -m seed=range(1,x)", "seed=range(1,x) cannot be read"),
    ("match -m seed=range(0,1000000000000)", "limit of 10,000 jobs"),
    ("match -m seed=range(0,200) games=range(1,200)", "1 to 10,000 jobs"),
    ("match -cd my -m +experiment=a,c", "hydra.sweeper.params is set by an option that is itself swept"),
    ("match -m hydra.job.name=a,b", "cannot sweep over its own settings"),
    ("match -m hydra.mode=RUN", "hydra.mode=RUN contradicts -m"),
    ("match hydra.job.chdir=true", "hydra.job.chdir is not supported"),
    ("match +hydra.job.env_set.A=1", "hydra.job.env_set is not supported"),
    ("match hydra.verbose=true", "hydra.verbose is not supported"),
    ("match hydra/job_logging=stdout", "hydra/job_logging=stdout is not supported"),
    ("match hydra.job_logging.root.level=DEBUG", "hydra.job_logging.root.level is not supported"),
    ("match -m +hydra.sweeper.params.seed=3", "hydra.sweeper.params is for config files"),
    ("match -m hydra.sweeper.params={seed:3}", "hydra.sweeper.params is for config files"),
    ("match rules=3", "rules=3: this needs an option's name"),
    ("match -m rules=kcd,null", "rules=null: this needs an option's name"),
    ("match hydra.run.dri=x", "Did you mean hydra.run.dir?"),
    ("match -m seed=1,2 hydra.sweep.dir=s/${seed}", "hydra.sweep.dir differs between the jobs"),
    ("match -m seed=1,2 hydra.sweep.subdir=same", "hydra.sweep.subdir is the same for two jobs"),
    ("match -m seed=1,2 hydra.sweep.subdir=../${seed}", "is no folder of its own"),
    ("match -m hydra/launcher=joblib workers=2", "workers: a launcher's jobs"),
    ("match hydra.run.dir=my", "my is not empty"),
    ("match games=10.000", "games: 10.000 is ambiguous"),
    ("match -m rules.target=2.000,5.000", "rules.target: 2.000 is ambiguous"),
    ("match games=${nothing}", "nothing"),
    ("match --config-path my", "--config-path"),
    ("match -cn absent", "absent"),
    ("match experiment=a", "+experiment="),
]


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    for name, text in FILES.items():
        write_text(Path(name), text)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    for name, text in FILES.items():
        write_text(folder / name, text)
    program, lines = Path(__file__).with_name("plain_hydra.py"), json.dumps(list(map(shlex.split, SAME)))
    done = subprocess.run(
        [sys.executable, program], input=lines, cwd=folder, stdout=subprocess.PIPE, text=True, check=True
    )
    return dict(zip(SAME, json.loads(done.stdout.replace(str(folder), "HERE")), strict=True))


def printed(capsys, *words):
    assert dispatch(list(words)) == 0
    return list(yaml.safe_load_all(capsys.readouterr().out.replace(str(Path.cwd()), "HERE")))


@pytest.mark.parametrize("line", SAME)
def test_the_jobs_are_those_of_plain_hydra(line, plain, capsys):
    ours, theirs = printed(capsys, *shlex.split(line), "--cfg", "all"), plain[line]
    folders = [job.pop("hydra")["runtime"]["output_dir"] for job in ours]
    assert theirs
    assert json.dumps(ours, sort_keys=True) == json.dumps([job["config"] for job in theirs], sort_keys=True)
    if ".dir=" in line or "-cn" in line:
        assert folders == [f"HERE/{job['folder']}" for job in theirs]


@pytest.mark.parametrize(("line", "message"), REFUSED)
def test_the_rest_is_refused_by_name(line, message):
    with pytest.raises(api.UserError, match=re.escape(message)):
        dispatch(shlex.split(line))
    assert sorted(map(str, Path().iterdir())) == ["more", "my"]


def test_jobs_run_in_the_chosen_folders_which_hold_hydras_files():
    words = "seed=1,2", "rules=kcd,basic", "hydra.sweep.dir=běh 1", "hydra.sweep.subdir=${rules.name}/č${seed}"
    sweep = api.sweep("match", *words, games=10, track=False)
    folders = [Path("běh 1", rules, f"č{seed}").absolute() for seed in (1, 2) for rules in ("kcd", "basic")]
    assert [Path(job["output_dir"]) for job in sweep["jobs"]] == folders
    saved = {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in (folders[3] / ".hydra").iterdir()}
    assert saved["overrides"] == ["seed=2", "rules=basic", "games=10", "track=False"]
    assert (saved["config"]["rules"]["name"], saved["hydra"]["hydra"]["job"]["num"]) == ("basic", 3)
    assert [each["sweep_id"] for each in api.run("runs")["runs"]] == [None, *[sweep["sweep_id"]] * 4]
    assert api.run("match", resume="latest")["jobs"] == sweep["jobs"]
    assert not Path(api.run("match", "hydra.output_subdir=null", games=2)["output_dir"], ".hydra").exists()


def test_a_swept_value_is_the_one_in_force_and_keeps_its_type():
    jobs = api.sweep("rules", "rules.target=500,600", "++rules.target=700")["jobs"]
    assert [job["swept"] for job in jobs] == [{"rules.target": 700}] * 2
    Path("tiny.yaml").write_text("kind: random\nbank_chance: 0.5\n")
    jobs = api.sweep("card", "personas.random.bank_chance=0.125,0.25", "persona=random")["jobs"]
    assert [job["swept"]["personas.random.bank_chance"] for job in jobs] == [0.125, 0.25]


@pytest.mark.parametrize("place", ["rules/mine", "experiment/mine"])
def test_a_config_file_is_read_as_our_other_files_are(place):
    def rules(text, *more, encoding="utf-8"):
        text = f"defaults: [kcd]\n{text}\n" if "rules" in place else f"{GLOBAL}Rules: {{{text}}}\n"
        Path(f"my/{place}.yaml").write_text(text, encoding)
        chosen = "rules=mine" if "rules" in place else "+experiment=mine"
        return api.run("rules", chosen, *more, config_dir=Path("my"))["rules"]

    assert rules("min_bank: 0450")["min_bank"] == rules("Min-Bank: 450", encoding="utf-16")["min_bank"] == 450
    assert (rules("name: no")["name"], rules("name: 007")["name"]) == ("no", "007")
    assert (rules("target: 10 000")["target"], rules("Target: 500", "rules.target=700")["target"]) == (10_000, 700)
    with pytest.raises(api.UserError, match="Did you mean low_straight or high_straight or full_straight"):
        rules("straight: 1500")
    for text, message in [("target: 10.000", "10.000 is ambiguous"), ("taget: 5", "Did you mean target")]:
        with pytest.raises(api.UserError, match=f"mine.yaml, line 2: .*{message}"):
            rules(text)


@pytest.mark.parametrize("form", ["---\n{}", "```yaml\n{}```\n"])
def test_a_config_file_may_start_with_a_marker_and_hold_decomposed_accents(form):
    write_text(Path("my/experiment/mine.yaml"), form.format(f"{GLOBAL}rules: {{name: stu\u030al}}\n"))
    assert api.run("rules", "+experiment=mine", config_dir=Path("my"))["rules"]["name"] == "st\u016fl"


def test_a_users_own_experiment_outranks_a_shipped_one_but_no_other_file_may_shadow():
    assert api.run("match", "+experiment=thesis", config_dir=Path("my"))["games"] == 14
    write_text(Path("my/rules/kcd.yaml"), "target: 500\n")
    with pytest.raises(api.UserError, match="has the name of a shipped config file"):
        api.run("match", config_dir=Path("my"))


@pytest.mark.parametrize(
    ("words", "idle"),
    [
        ("rules rules.flat_six=5000", ["rules.flat_six"]),
        ("rules rules.flat_six=5000 rules.of_a_kind=flat", []),
        ("rules rules.min_bank=300 rules.opening=300", ["rules.opening"]),
        ("score endgame=false", ["endgame"]),
        ("match games=10 method=exact rules.target=500", ["games"]),
        (
            "play custom.threshold=300 personas.risky.threshold=900 personas.greedy.threshold=900",
            ["personas.risky.threshold", "custom.threshold"],
        ),
        ("play custom.threshold=300 p1=custom", []),
        ("match games=2 hydra/launcher=joblib hydra.sweep.dir=s", ["hydra.launcher", "hydra.sweep.dir"]),
        (
            "evolve +experiment=smoke workers=0 track=false league_every=2 stop.min_gain=0.1",
            ["league_every", "stop.min_gain", "hydra.sweeper.params"],
        ),
    ],
)
def test_a_setting_without_effect_gets_a_note(words, idle):
    assert [note.partition(" has no effect")[0] for note in api.run(*words.split())["notes"]] == idle


def test_info_and_package_print_what_hydra_does(capsys):
    assert "rules: kcd" in farkle("match", "rules=kcd", "--info", "defaults-tree").stdout
    assert printed(capsys, "match", "--cfg", "job", "--package", "custom")[0]["threshold"] == 450
