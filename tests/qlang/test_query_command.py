import csv
import io
import json
import subprocess
import sys

import pytest

from tests.made import RED, TAN, add, shot, thing


@pytest.fixture
def shots(library):
    def made(n):
        return shot(thing(RED, n, n + 0.3, (0.2, 0.5)), thing(TAN, n + 0.5, n + 1), start=n, end=n + 1)

    return add(library, *map(made, range(25)))


def test_the_table_shows_twenty_hits_and_says_how_many_there_are(mpeg7, library, shots):
    ran = mpeg7("query", "RedCar", "before", "Cheetah")
    hits = library.query("RedCar before Cheetah", limit=20)
    seen = {word for line in ran.out.splitlines() for word in line[:40].split() if len(word) == 17}
    assert seen == {each for hit in hits for each in (hit.shot, *(o.id for o in hit.objects))}
    assert ran.err.startswith("25 hits; the first 20 are shown")


def test_json_and_csv_give_all_hits_unless_limited(mpeg7, shots):
    hits = json.loads(mpeg7("query", "RedCar before Cheetah, left of", "--json").out)
    assert len(hits) == 25
    assert set(hits[0]) == {"shot", "video", "start", "end", "score", "objects"}
    assert set(hits[0]["objects"][1]) == {"id", "shot", "video", "kind", "start", "end", "words"}
    assert json.loads(mpeg7("query", " ".join(hits[0]["objects"][0]["words"]), "--json").out)
    rows = csv.DictReader(io.StringIO(mpeg7("query", "RedCar before Cheetah", "--csv", "--limit", 3).out))
    assert [row["shot"] for row in rows] == [hit["shot"] for hit in hits[:3]]


def test_explain_leaves_standard_output_one_array(mpeg7, shots):
    ran = mpeg7("query", "RedCar before Cheetah", "--json", "--explain", "--limit", 1)
    assert len(json.loads(ran.out)[0]["why"]) == 3
    assert "RedCar before Cheetah" in ran.err


def test_no_hits_is_a_success_that_names_the_condition(mpeg7, shots):
    ran = mpeg7("query", "RedCar before Cheetah, right of")
    assert (ran.status, ran.out) == (0, "")
    assert "removed by: RedCar before Cheetah, right of" in ran.err
    assert json.loads(mpeg7("query", "blue", "--json").out) == []


@pytest.mark.parametrize(
    "call", [["RedCar befor Cheetah"], [], ["red", "--method", "knn"], ["red", "--json", "--csv"]]
)
def test_a_wrong_call_exits_with_2(mpeg7, call):
    ran = mpeg7("query", *call)
    assert (ran.status, ran.out) == (2, "")
    assert ran.err


def test_a_file_of_queries_gives_a_json_line_for_each(mpeg7, shots, tmp_path):
    file = tmp_path / "nightly.txt"
    file.write_bytes(b'\xef\xbb\xbfred\r\n\r\n# a note\r\nred befor\r\nwhere text: "caf\xe9"\r\nblue')
    ran = mpeg7("query", "--file", file, "--limit", 2)
    red, wrong, undecoded, blue = map(json.loads, ran.out.splitlines())
    assert (red["query"], red["total"], len(red["hits"]), blue["hits"]) == ("red", 25, 2, [])
    assert (wrong["line"], wrong["position"], ran.status) == (4, 4, 2)
    assert "UTF-8" in undecoded["error"]


def test_a_sheet_is_drawn_of_the_hits(mpeg7, shots, tmp_path):
    assert mpeg7("query", "red", "--limit", 2, "--sheet", tmp_path / "hits.png").status == 0
    assert (tmp_path / "hits.png").read_bytes().startswith(b"\x89PNG")


def test_queries_from_standard_input_load_nothing_heavy(library, shots):
    library.query("red")  # writes the column cache
    script = """if True:
        import atexit, sys
        from mpeg7engine.cli import main
        heavy = {"sklearn", "scipy", "rdflib", "av", "cv2", "lxml", "rich", "PIL", "filelock"}
        atexit.register(lambda: print(sorted(heavy & set(sys.modules))))
        main()
    """
    call = [sys.executable, "-c", script, "query", "-", "--library", library.path]
    ran = subprocess.run(call, input="RedCar before Cheetah\n", capture_output=True, text=True, check=True)
    answer, heavy = ran.stdout.splitlines()
    assert (json.loads(answer)["total"], heavy) == (25, "[]")
