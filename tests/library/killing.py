"""Kill a program at a random moment of its work, then see that the library lost nothing."""

import random
import shutil
import subprocess
import sys
import time

from mpeg7engine import Library
from tests.library.films import film

WORKS = ("index", "import", "remove", "feedback")
LONGEST = {"index": 2.5, "import": 0.5, "remove": 0.2, "feedback": 0.3}  # seconds of work before the kill

# Works without pause, and prints each judgement once it has been acknowledged.
PROGRAM = """
import itertools, sys
from pathlib import Path
from mpeg7engine import Library
from mpeg7engine.store import catalogue

work, folder, material = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
library = Library(folder)
objects, videos = library.objects(), library.videos()
held = {v.id: (library.description(v.id), list(catalogue.described_shots(library._db, v.id))) for v in videos}
library._rewrite_documents(videos[0].id)
print("ready", flush=True)
for turn in itertools.count():
    video = videos[turn % len(videos)].id
    if work == "index":
        library.index([material / "films"], reindex=True)
    elif work == "import":
        library.remove(video)
        library.import_documents([material / "export"])
    elif work == "remove":
        library.remove(video)
        library._admit(*held[video])
    else:
        judged = objects[turn % len(objects)].id
        library.feedback("RedCar", relevant=[judged], user=f"user{turn}")
        print(f"user{turn}", judged, flush=True)
"""


def prepare(material):
    """Films, a library of them with one judgement, and its export."""
    for seed in range(3):
        film(material / "films" / f"{seed}.mp4", seed, shots=3)
    with Library(material / "library") as library:
        library.index([material / "films"])
        library.feedback("RedCar", relevant=[library.objects()[0].id], user="first")
        library.export(material / "export")


def contents(library):
    return {video.id: [each.id for each in library.objects(video.id)] for video in library.videos()}


def trial(material, folder, work, seed):
    shutil.copytree(material / "library", folder)
    with Library(folder) as library:
        whole = contents(library)
        acknowledged = {("first", library.objects()[0].id)}
    arguments = [sys.executable, "-c", PROGRAM, work, folder, material]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
        assert program.stdout.readline() == "ready\n", program.stderr.read()
        time.sleep(random.Random(seed).uniform(0, LONGEST[work]))
        assert program.poll() is None, program.stderr.read()
        program.kill()
        acknowledged |= {tuple(line.split()) for line in program.stdout if line.endswith("\n")}
        assert program.stderr.read() == ""  # this returns only once the workers, which share it, are gone

    with Library(folder) as library:
        assert acknowledged <= {(each.user, each.object) for each in library.judgements()}
        assert all(whole[video] == objects for video, objects in contents(library).items())
        if work == "import":
            library.import_documents([material / "export"])
        elif contents(library) != whole or work == "index":
            library.index([material / "films"])
        assert contents(library) == whole
        assert library.check() == []
        assert not any(each.is_dir() for each in (folder / "staging").iterdir())
