"""A plain Hydra 1.3 application over our configs, which prints each job. It imports nothing of ours."""

import contextlib
import io
import json
import sys
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import OmegaConf

CONF = Path(__file__).parents[2] / "conf"


def jobs_of(command, words):
    jobs = []

    @hydra.main(str(CONF), command, version_base="1.3")
    def job(config):
        folder = Path(HydraConfig.get().runtime.output_dir).relative_to(Path.cwd()).as_posix()
        jobs.append({"config": OmegaConf.to_container(config, resolve=True), "folder": folder})

    sys.argv = [command, *words]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
        job()
    return jobs


if __name__ == "__main__":
    print(json.dumps([jobs_of(command, words) for command, *words in json.load(sys.stdin)]))
