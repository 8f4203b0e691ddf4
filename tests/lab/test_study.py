import contextlib
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from evolve import api
from evolve.analysis.comparison import Comparison, difference_cells
from evolve.analysis.explanation import Explanation, gene_cells
from evolve.evolution.results import EvolveResult
from evolve.evolution.words import set_cells
from evolve.files.names import set_words
from evolve.lab.archive import Archive
from evolve.lab.lines import Line
from evolve.lab.running import run_line
from evolve.lab.studies import Evolutions, find_studies
from evolve.output.terminal import percent
from evolve.settings.recorded import MlflowSettings, Store
from tests.lab.support import PHONE, SIZES
from tests.support import ROOT, TINY, with_interval

QUIET = ["workers=0", "track=false"]
AGAIN = [*QUIET, "outputs=again"]
POOL = "pool.members=[greedy,{player:{kind:fixed,name:'a <b>',threshold:500,risk_dice:1},weight:2}]"
# The share of each axis that the front spans.
FRONT_EXTENT = """element => {
    const chart = getElement(element).chart, points = chart.getOption().series[0].data.map(each => each.value);
    return ["xAxis", "yAxis"].map((axis, at) => {
        const [low, high] = chart.getModel().getComponent(axis).axis.scale.getExtent();
        const places = points.map(each => each[at]);
        return (Math.max(...places) - Math.min(...places)) / (high - low);
    });
}"""


@contextlib.contextmanager
def tidying(folder):
    """Leave the shared lab the runs that it had."""
    before = set(folder.glob("outputs/evolve/*"))
    yield
    for each in set(folder.glob("outputs/evolve/*")) - before:
        shutil.rmtree(each)


@pytest.fixture(scope="module")
def sweep(runs):
    with tidying(runs.folder):
        with contextlib.chdir(runs.folder):
            words = [POOL, "objective=[win_share,farkle_rate]", "rules.target=600,1000", "seed=1"]
            result = api.sweep("evolve", *TINY, *words, *QUIET)
        yield result


@pytest.fixture
def evolve(runs, open_tab):
    with tidying(runs.folder):
        yield lambda *words, **more: api.run("evolve", *TINY[:-1], *words, "seed=1", *QUIET, **more)


def rounded(genes):
    return [round(each, 3) for each in genes.values()]


def expect_comparison(tab):
    tab.press("Compare")
    result = tab.rerun(".comparison", *AGAIN)
    ranked = sorted(result["players"], key=lambda each: -each["win_share"])
    tab.expect_rows(".comparison .shares", ([x["rank"], x["name"], with_interval(x, "win_share")] for x in ranked))
    expect(tab.find(".comparison .sentences")).to_have_text(" ".join(result["sentences"]))
    return result


@SIZES
def test_a_sweep_is_shown_as_its_commands_give_it(sweep, open_tab, size):
    tab, jobs = open_tab("study", size), sweep["jobs"]
    tab.expect_rows(
        ".champions",
        (
            [name, with_interval(job, "win_share"), percent(job["exact_win_share"]), *rounded(job["genes"])]
            for name, job in zip(("target-600", "target-1000"), jobs, strict=True)
        ),
    )
    tab.find(".champions button").nth(1).press("Enter")
    expect(tab.find(".champion .about")).to_have_text(jobs[1]["description"])
    tab.choose("Rules and pool", "as in target-1000")
    compared = expect_comparison(tab)
    # Under a run's own rules and pool, its champion has the run's own win share.
    assert compared["players"][1]["win_share"] == pytest.approx(jobs[1]["exact_win_share"])
    tab.expect_rows(".pairs", (difference_cells(each, True) for each in Comparison.from_json(compared).differences))

    tab.press("Vary the genes")
    explained = tab.rerun(".profiles", *AGAIN)
    assert explained["win_share"] == pytest.approx(jobs[1]["exact_win_share"])
    genes = sorted(Explanation.from_json(explained).genes, key=lambda gene: -gene.importance)
    tab.reload()
    tab.expect_rows(".genes", map(gene_cells, genes))
    expect(tab.find(".profile-charts svg")).to_have_count(len(genes))
    expect(tab.find(".comparison .sentences")).to_have_text(" ".join(compared["sentences"]))
    assert tab.hidden_sideways() == []

    tab.choose("Rules and pool", "as in target-600")
    expect(tab.find(".comparison :is(.sentences, .command)")).to_have_count(0)


def test_the_transfer_matrix_is_that_of_a_swept_comparison(sweep, open_tab):
    tab = open_tab("study")
    tab.choose("Rules and pool", "every target")
    tab.press("Compare")
    rows = tab.rerun(".comparison", *AGAIN)["transfer"]
    losses = {home: [f"{100 * row['loss']:z.2f}" for row in rows if row["evolved_for"] == home] for home in (600, 1000)}
    tab.expect_rows(".transfer", ([f"evolved for {home}", *each] for home, each in losses.items()))

    tab.find(".comparison").get_by_label("Method").click()
    tab.page.get_by_role("option", name="simulation").click()
    tab.find(".comparison .number input").first.fill("2")
    tab.press("Compare")
    expect(tab.find(".comparison .sentences").first).to_contain_text("No loss away from a champion's own target is")
    expect(tab.find(".transfer")).to_contain_text("±")


@SIZES
def test_a_point_of_the_front_can_be_watched_run_and_played(sweep, open_tab, size):
    tab, front = open_tab("study", size), sweep["jobs"][0]["front"]
    expect(tab.find(".front tbody td:nth-child(2)")).to_have_text([with_interval(each, "win_share") for each in front])
    tab.find(".front .chart path[fill='#17694f']").nth(len(front) - 2).click()  # the first has the colour of a pick
    name = Path(front[-1]["file"]).stem
    expect(tab.find(".member .about")).to_contain_text(name)

    def press(title):
        tab.go("Study")
        tab.find(".member").get_by_role("button", name=title).click()
        expect(tab.find(f".{title.lower()}-view")).to_be_visible()

    press("Watch")
    genes = ",".join(f"{gene}:{value}" for gene, value in front[-1]["genes"].items())
    expect(tab.command(".watch-view")).to_contain_text(re.compile(f"p1={{name:{name}.*{genes}}}.*target=600"))
    press("Batch")
    expect(tab.monitor("Games")).to_have_text("2,000")
    played = tab.rerun(".batch-view", *AGAIN)
    from_file = tab.rerun(".batch-view", *AGAIN, f"p1={front[-1]['file']}")
    assert (played["p1_win"], played["rules"]["target"]) == (from_file["p1_win"], 600)
    expect(tab.monitor("Player 1 wins")).to_have_text(f"{played['p1_win']:.2%}")
    press("Play")
    expect(tab.field("Opponent")).to_contain_text(name)


def test_a_card_bot_is_compared_and_duels(evolve, open_tab):
    result, tab = evolve("game=gamma", "pool.members=[gamma-champion]"), open_tab("study", PHONE)
    expect(tab.find(".champion .about")).to_have_text(result["description"])
    tab.find(".comparison .number input").first.fill("200")
    compared = expect_comparison(tab)
    assert (compared["game"], {each["name"] for each in compared["opponents"]}) == ("gamma", {"gamma-champion"})
    assert tab.hidden_sideways() == []
    tab.press("Step through a duel")
    told = tab.rerun(".duel-result")
    assert (told["white"], told["black"], told["game"]) == ("champion", "gamma-champion", "gamma")
    expect(tab.find(".sentence")).to_have_text(told["events"][0]["sentence"])

    tab = open_tab("duel")
    tab.choose("Black", f"champion (gamma, {result['run_id'][:8]})")
    expect(tab.command()).to_contain_text(f"{Path(result['output_dir']).name}/champion.yaml")


def test_the_dice_of_a_run_go_with_its_champion(evolve, open_tab):
    Path("own-dice.yaml").write_text("dice:\n  bent: [3, 1, 1, 1, 2, 1]\n")
    dice = ["dice_file=own-dice.yaml", "p1_dice={lucky:2,ordinary:4}", "p2_dice={bent:6}"]
    result = evolve("rules=kcd", "rules.target=600", "pool.members=[greedy]", *dice)
    Path("own-dice.yaml").unlink()
    tab = open_tab("study", PHONE)
    expect(tab.find(".champion .caption")).to_contain_text("throws 2 lucky, 4 ordinary. The pool throws 6 bent.")
    compared = expect_comparison(tab)
    assert compared["players"][0]["win_share"] == pytest.approx(result["exact_win_share"])
    assert (compared["p1_dice"], compared["p2_dice"]) == (result["p1_dice"], result["p2_dice"])
    assert tab.hidden_sideways() == []

    tab.press("Batch")
    expect(tab.monitor("Games")).to_have_text("2,000")
    exact = tab.rerun(".batch-view", *AGAIN, "method=exact", "games=null", "seats=swap")
    assert exact["p1_share"] == pytest.approx(result["exact_win_share"])


def test_genes_are_varied_against_optimal_play(evolve, open_tab):
    result, tab = evolve("rules.target=300", "pool.members=[optimal]"), open_tab("study")
    tab.press("Vary the genes")
    expect(tab.find(".profiles .caption")).to_contain_text(f"wins {result['exact_win_share']:.4%} against")


def test_the_best_set_of_an_inventory_is_listed_compared_and_watched(runs, open_tab):
    with tidying(runs.folder):
        game = ["rules=kcd", "rules.target=300", "pool.members=[greedy]"]
        result = api.run("evolve", "inventory={lucky:1,ordinary:6}", *game, "seed=1", *QUIET)
        tab = open_tab("study", PHONE)
        tab.expect_rows(".best-sets", map(set_cells, EvolveResult.from_json(result).sets))
        tab.expect_rows(".champions", [["champion", percent(result["win_share"]), set_words(result["dice"])]])
        expect(tab.find(".profiles")).to_have_count(0)
        assert expect_comparison(tab)["players"][0]["win_share"] == pytest.approx(result["win_share"])
        assert tab.hidden_sideways() == []
        tab.press("Watch")
        tab.press("Whole game")
        expect(tab.button("Whole game")).to_be_disabled()
        assert tab.rerun(".watch-view")["p1_dice"] == result["dice"]


def test_a_study_of_the_release_opens_with_its_champions(monkeypatch):
    with tarfile.open(ROOT / "tests" / "samples" / "v1" / "study.tar.xz") as packed:
        packed.extractall(filter="data")
    monkeypatch.chdir("thesis")
    store = Store(format="table", outputs="outputs", csv="comma", mlflow=MlflowSettings(None, None))
    catalog, tops = find_studies(Archive(store), "folders")
    jobs = Evolutions(catalog, next(each for each in tops if each.jobs), api.Watcher()).jobs
    assert [(each.name, each.problem) for each in jobs] == [("target-500", ""), ("target-1000", "")]
    for job in jobs:
        players = {"players": [job.champion.word, "greedy"], "method": "exact"}
        line = Line.of("compare", players, *job.conditions.game, *job.conditions.pool)
        (ran,) = run_line(Path("outputs"), line, api.Watcher())
        assert ran.result.players[0].win_share.value == pytest.approx(job.result.exact_win_share)


class Interrupting(api.Watcher):
    def progress(self, task, done, detail=""):
        if task == "Evolving" and done:
            raise KeyboardInterrupt


def test_self_play_is_followed_from_an_interruption_to_the_loss_of_its_folder(evolve, open_tab):
    with contextlib.suppress(KeyboardInterrupt):
        evolve("pool=self", "self_play.every=1", "rules.target=600", watcher=Interrupting())
    tab = open_tab("study")
    expect(tab.find(".champion")).to_contain_text("was interrupted, and has no champion yet")
    _, _, resume = tab.command(".champions").last.inner_text().split()
    result = api.run("evolve", resume)
    tab.press("Look for new runs")
    expect(tab.find(".champion")).to_contain_text(f"Self-play ended after {len(result['rounds'])} rounds")
    expect(tab.find(".champions th").nth(1)).to_have_text("Exploitability (points)")
    tab.choose("Rules and pool", "as in champion, its mix")
    assert expect_comparison(tab)["players"][0]["win_share"] == pytest.approx(result["exact_win_share"])

    longer = api.run("evolve", resume, "generations=4")
    tab.press("Watch")
    expect(tab.find(".study-view .problem")).to_contain_text("was resumed")
    tab.press("Look for new runs")
    expect(tab.find(".champion")).to_contain_text(f"ended with generation {longer['generations']}.")
    expect(tab.find(".comparison .sentences")).to_have_count(0)

    shutil.rmtree(result["output_dir"])
    expect(tab.find(".study-view .problem")).to_contain_text("has gone")
    expect(tab.command()).to_have_count(0)


def test_a_run_that_was_opened_while_it_ran_is_shown_when_it_ends(evolve, open_tab):
    class Opening(api.Watcher):
        tab = None

        def progress(self, task, done, detail=""):
            if task == "Evolving" and not self.tab:
                self.tab = open_tab("study")
                expect(self.tab.find(".champion")).to_contain_text("This run is running")

    result = evolve("rules.target=600", watcher=(watcher := Opening()))
    expect(watcher.tab.find(".champion .about")).to_have_text(result["description"])
    expect(watcher.tab.find(".champion .simplified")).to_contain_text(result["simplified"]["description"])
    expect(watcher.tab.find(".study-view")).not_to_contain_text(re.compile("running|resumed"))


@pytest.mark.parametrize("players", [2, 3], ids=["exact", "simulated"])
def test_the_flat_ranges_are_those_of_the_report(evolve, open_tab, players):
    result = evolve("rules.target=600", f"rules.players={players}", "pool.members=[greedy]")
    api.run("report", runs=result["output_dir"])
    page = Path(result["output_dir"], "report", "report.html").read_text()
    table = next(each for each in page.split("<table") if "flat range</th>" in each)
    tab = open_tab("study")
    tab.press("Vary the genes")
    expect(tab.find(".genes td:nth-child(5)")).to_have_text(re.findall(r">([^<>]+)</td>\s*</tr>", table))


@SIZES
def test_a_front_fills_its_chart_and_the_legend_adds_the_far_players(sweep, open_tab, size):
    tab = open_tab("study", size)
    chart = tab.find(".front .chart")
    expect(chart.locator("path[fill='#d99100']")).to_have_count(1)
    assert min(chart.evaluate(FRONT_EXTENT)) > 0.5
    expect(chart.get_by_text("random", exact=True)).to_have_count(0)
    chart.get_by_text("far off").click(force=True)
    expect(chart.get_by_text("random", exact=True)).to_have_count(1)
    assert min(chart.evaluate(FRONT_EXTENT)) < 0.5


def test_a_new_run_is_announced_while_another_stays_open(evolve, open_tab):
    tab = open_tab("study", PHONE)
    shown, result = tab.find(".champion .about").inner_text(), evolve("rules.target=600")
    tab.page.get_by_text("Look for new runs").click()  # by its text, which the messages name
    expect(tab.find(".q-notification")).to_contain_text("New runs found: 1.")
    expect(tab.find(".champion .about")).to_have_text(shown)
    tab.choose("Sweep or run", re.compile(result["run_id"][:8]))
    expect(tab.find(".champion .about")).to_have_text(result["description"])


def test_a_run_that_only_the_store_has_is_shown_and_downloaded(open_tab, runs):
    tab, result = open_tab("study"), runs.only_stored
    tab.choose("Sweep or run", re.compile(result["run_id"][:8]))
    expect(tab.find(".champion .about")).to_have_text(result["description"])
    assert f"threshold: {result['genes']['threshold']}\n" in tab.download("Download").read_text()
