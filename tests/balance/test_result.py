import json
import shlex
from pathlib import Path

import pytest

from evolve import api
from evolve.balance.result import BalanceResult
from tests.balance.support import quick

CHALLENGE = ["space=none", "challenge=true", "challengers={trials:4,rounds:1,generations:2,population:6}"]
FARKLE = ["game=farkle", "rules.target=500", "players=conservative"]


def test_a_result_is_its_json():
    data = quick("game=gamma", *CHALLENGE)
    result = BalanceResult.from_json(data)
    assert result.as_json() == data
    assert [result.headline, *result.reasons] == data["verdict"].splitlines()
    assert ["farkle", *result.challenge.words] == shlex.split(data["challenge"]["command"])
    assert result.wrote(Path(result.best).read_text()) and not result.wrote("# Rank 1 of: farkle balance\n")


@pytest.mark.parametrize("game", [["game=gamma", "players=idiot"], FARKLE])
def test_the_commands_of_a_moved_run_name_its_present_files(game):
    result = BalanceResult.from_json(quick(*game, *CHALLENGE))
    result.output_dir.rename("moved")
    for played, files in ((result, 1), (result.challenge, 3)):
        words = played.moved_words("moved/{}".format)
        assert sum("=moved/" in word for word in words) == files
        assert api.run(*words, "games=10", "workers=0", "track=false")["games"] == 10


def test_a_finished_run_of_an_earlier_version_keeps_its_result():
    result = quick("game=gamma", *CHALLENGE)
    record = json.loads((path := Path(result["output_dir"], "run.json")).read_text())
    stored, challenge = record["result"], record["result"]["challenge"]
    del stored["headline"], stored["reasons"], stored["words"], record["settings"]["challengers"]["trials"]
    del challenge["words"], challenge["unsettled"], challenge["meetings"]
    stored["verdict"] = "As it was said.\nFor its own reason."
    path.write_text(json.dumps(record | {"version": 3}))
    resumed = BalanceResult.from_json(api.run("balance", "resume=latest", "workers=0"))
    assert (resumed.headline, resumed.reasons) == ("As it was said.", ["For its own reason."])
    assert (resumed.words, resumed.challenge.words) == (result["words"], result["challenge"]["words"])
