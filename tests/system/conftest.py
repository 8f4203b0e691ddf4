import pytest

from evolve import api
from tests.system.support import LONG, results


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """The files of the long run when nothing disturbs it, played in this process."""
    outputs = tmp_path_factory.mktemp("unbroken")
    return results(api.run("evolve", *LONG, workers=0, track=False, outputs=outputs)["output_dir"])
