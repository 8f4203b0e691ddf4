"""Seeded command lines that cover every command, and what they give.

`python -m tests.release.recording CHECKOUT` runs them with the code of another checkout, and writes `pinned.json`.
That file is from commit 82f8870, and is never edited.
"""

import contextlib
import csv
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PINNED = Path(__file__).with_name("pinned.json")
_SMALL = "generations=3 population=6 games=40 fresh_games=400 finalists=2 workers=0"
_QUICK = "games=100 fresh_games=400 finalists=4 top=3 workers=0 track=false"
LINES = [
    f"evolve -m rules.target=500,1000 seed=1,2 {_SMALL} pool.members=[greedy,random]",
    "report",
    "export sweep=latest out=champs",
    "runs",
    "log run=latest",
    f"evolve genome=expert rules.target=1000 seed=3 {_SMALL} objective=worst holdout=[max-score] grade=true "
    "league=true league_every=1 pool.members=[{player:greedy,weight:2},combo-hunter] track=false",
    f"evolve rules=zilch rules.target=1500 algorithm=cma seed=4 {_SMALL} track=false csv=semicolon",
    "match p1=champs/target-1000_seed-1.yaml p2=random seats=swap games=11 seed=5 per_game=true rules.head_start=100",
    "match -m p1=risky,optimal rules.target=1000,1500 games=2000 seed=6 track=false",
    "match p1=custom p2=optimal method=exact seats=swap rules=playmonster rules.target=1500",
    "tournament pool.members=[greedy,{player:risky,weight:3,label:wild},random] games=2000 seed=7",
    "tournament -m method=exact rules.target=500,1000 pool.members=[risk-averse,max-score] seed=14 track=false",
    "play p1=combo-hunter p2=optimal rules.target=1000 seats=swap seed=8 replay=4",
    "card persona=champs/target-500_seed-2.yaml rules.target=500",
    "solve rules=basic rules.target=1000",
    "solve against=greedy rules.target=1000",
    "grade persona=custom rules.target=1000 pool.members=[greedy,risk-averse]",
    "advise dice=[1,5,2,3,3,6] turn=300 me=200 opponent=650 seat=2 rules.target=1000",
    "score dice=[1,1,1,5] rules=kcd",
    "rules rules=zilch",
    "duel game=gamma white=stronk seats=swap games=10 seed=9 per_game=true",
    "duel -m game=alpha,beta games=300 seed=10 track=false",
    "duel game=beta game.life=4 seed=11 replay=3",
    f"balance game=gamma ideal=lively budget.rounds=2 population=6 effects=0 seed=12 {_QUICK}",
    f"balance game=farkle rules.target=1000 search=grid space.head_start=[0,100,200] effects=2 seed=13 {_QUICK}",
]
SERVERS = ["ui port=0", "lab port=0"]
_TIMES = ("seconds", "created")


def _steady(value):
    """Replace what differs between two runs: times, ports, ids and the current folder."""
    if isinstance(value, dict):
        return {key: type(item).__name__ if key in (*_TIMES, "port") else _steady(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_steady, value))
    if not isinstance(value, str):
        return value
    value = re.sub(r"\d{4}-\d\d-\d\d_[\d_-]+", "TIME", value.replace(str(Path.cwd()), "HERE"))
    return re.sub(r"(?<=127\.0\.0\.1:)\d+", "PORT", re.sub(r"\b[0-9a-f]{32}\b", "ID", value))


def _columns(path):
    lines = path.read_text(encoding="utf-8-sig").splitlines()
    header, *rows = csv.reader(lines, delimiter=";" if ";" in lines[0] else ",")
    return {name: "|".join(row[place] for row in rows) for place, name in enumerate(header)}


def recorded(result):
    """A command's JSON, and the names of its files and the columns of its CSVs."""
    folder = Path(result.get("output_dir", "no folder"))
    files = {
        path.relative_to(folder).as_posix(): _columns(path) if path.suffix == ".csv" else {}
        for path in sorted(folder.rglob("[!.]*.*"))
        if path.parent.name != "best"
    }
    return {"json": _steady(result), "files": files}


def printed(line, env=None):
    """The first line that the command prints. A server is then stopped."""
    command = [sys.executable, "-c", "from evolve.cli.main import main; exit(main())", *line.split(), "format=json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        result = json.loads(process.stdout.readline())
        if line in SERVERS:
            process.terminate()
    return result


if __name__ == "__main__":
    release = os.environ | {"PYTHONPATH": str(Path(sys.argv[1]).absolute())}
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        found = [f"{json.dumps(line)}: {json.dumps(recorded(printed(line, release)))}" for line in LINES + SERVERS]
    PINNED.write_text("{\n" + ",\n".join(found) + "\n}\n", encoding="utf-8")
