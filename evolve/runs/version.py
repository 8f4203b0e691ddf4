"""Which code made a result."""

import json
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path

from engine.sources import digest, python_files

_ROOT = Path(__file__).resolve().parents[2]


def _commit(installed: metadata.Distribution) -> str | None:
    if not (_ROOT / ".git").exists():
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id") or None
    try:
        asked = subprocess.run(["git", "rev-parse", "HEAD"], cwd=_ROOT, capture_output=True, text=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return asked.stdout.strip() if asked.returncode == 0 else None


@cache
def code_version() -> dict[str, str]:
    """The release, its commit if known, and a digest of the sources that also tells edited code apart."""
    installed = metadata.distribution("farkle-lab")
    sources = digest(*python_files(_ROOT / "engine"), *python_files(_ROOT / "evolve"))[:12]
    commit = _commit(installed)
    return {"version": installed.version, "sources": sources} | ({"commit": commit} if commit else {})
