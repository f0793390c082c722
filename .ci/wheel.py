"""Run with the Python that the wheel was installed into: it holds every file, and its demo answers."""

import json
import subprocess
import sys
from pathlib import Path

import mpeg7engine

checkout, installed, scratch = Path(__file__).parents[1], Path(mpeg7engine.__file__).parent, sys.argv[1]
assert not installed.is_relative_to(checkout.resolve())

tracked = subprocess.check_output(
    ["git", "ls-files", "mpeg7engine", "grammar", "schemas"], cwd=checkout, text=True
)
missing = [
    name for name in tracked.splitlines() if not (installed / name.removeprefix("mpeg7engine/")).exists()
]
assert not missing, f"the wheel lacks {missing}"

mpeg7 = Path(sys.executable).with_name("mpeg7")
subprocess.run([mpeg7, "demo"], cwd=scratch, check=True)
query = [mpeg7, "query", "RedCar before Cheetah, left of", "--library", "mpeg7-demo", "--json"]
hits = json.loads(subprocess.check_output(query, cwd=scratch))
assert [(hit["start"], hit["end"]) for hit in hits] == [(10, 15)], hits
