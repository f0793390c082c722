import json

from tests.made import add, shot, thing


def test_the_demo_finds_the_true_match_among_its_near_misses(mpeg7, tmp_path):
    there = "--library", tmp_path / "demo"
    first = mpeg7("demo", *there)
    assert first.status == 0 and "10.00  15.00  demo.mp4" in first.out
    assert " serve --library " in first.err.splitlines()[-1]

    def spans(text):
        return sorted(
            (hit["start"], hit["end"]) for hit in json.loads(mpeg7("query", text, "--json", *there).out)
        )

    assert spans("RedCar before Cheetah, left of") == [(10, 15)]
    assert spans("RedCar before Cheetah") == [(10, 15), (15, 20)]
    assert spans("RedCar after Cheetah") == [(0, 5)]
    assert spans("BlueCar before Cheetah") == [(5, 10)]
    assert spans("RedCar while Cheetah") == [(20, 25)]
    assert len(spans("[red, oblong, fast]")) == 4
    again = mpeg7("demo", *there)
    assert again.out == first.out and "unchanged" in again.err


def test_the_demo_stays_out_of_a_library_in_use(mpeg7, library):
    add(library, shot(thing()))
    refused = mpeg7("demo", "--library", library.path)
    assert refused.status == 2 and "holds other videos" in refused.err and len(library.videos()) == 1
