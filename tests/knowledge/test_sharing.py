import random
from dataclasses import replace

import pytest

from mpeg7engine import DocumentError, Library, UsageError
from mpeg7engine.knowledge.records import Clash, KnowledgeImport
from mpeg7engine.knowledge.votes import Embedding
from tests import made
from tests.knowledge import mutation
from tests.knowledge.scene import cars, definitions, votes

NOTHING = KnowledgeImport((), (), (), 0, 0)

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def other(tmp_path):
    with Library(tmp_path / "other") as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    return tmp_path / "knowledge.ttl"


@pytest.mark.parametrize("name", ["k.ttl", "k.JSONLD"])
def test_knowledge_trains_a_library_with_other_videos(library, other, tmp_path, name):
    a, b, c, _ = cars(library)
    library.define("Wóz_ü", "any")
    library.define("Racer", "fast Wóz_ü")
    library.feedback("Wóz_ü", [a], [b], user='Ann "> . <x>\\', color="neutral")
    library.feedback("RedCar", [c], user="bob")
    library._embed_snapshots({a: Embedding("model", bytes(range(8)))})
    assert library.export_knowledge(tmp_path / name).judgements == 3
    cars(other, "other.mp4", shift=0.1)

    assert other.import_knowledge(tmp_path / name) == KnowledgeImport(("Racer", "Wóz_ü"), (), (), 3, 0)
    assert other.keywords() == library.keywords()
    assert other.judgements() == [replace(each, video=None) for each in library.judgements()]
    assert other._training("Wóz_ü", None) == library._training("Wóz_ü", None)

    before = other._db.mark()
    assert other.import_knowledge(tmp_path / name) == library.import_knowledge(tmp_path / name) == NOTHING
    assert other._db.mark() == before
    other.export_knowledge(tmp_path / f"again-{name}")
    assert (tmp_path / f"again-{name}").read_bytes() == (tmp_path / name).read_bytes()


def test_an_export_names_no_path_and_no_host(library, file, monkeypatch):
    monkeypatch.setattr("platform.node", lambda: "secret-host")
    library.feedback("RedCar", cars(library, "secret-film.mp4"))
    library.export_knowledge(file)
    assert "secret" not in file.read_text("utf-8")


def test_an_export_of_chosen_objects(library, other, file):
    a, b, *_ = cars(library)
    library.feedback("RedCar", [a, b], user="ann")
    library.export_knowledge(file, objects={b})
    other.import_knowledge(file)
    assert votes(other) == {(b, "ann", True)}


def test_a_withdrawal_travels_and_an_old_export_does_not_undo_it(library, other, tmp_path):
    a, b, *_ = cars(library)
    library.feedback("RedCar", [a, b], user="ann")
    library.export_knowledge(old := tmp_path / "old.ttl")
    other.import_knowledge(old)
    library.feedback("RedCar", irrelevant=[b], withdraw=[a], user="ann")
    library.export_knowledge(new := tmp_path / "new.ttl")
    assert other.import_knowledge(new) == KnowledgeImport((), (), (), 1, 1)
    for each in (library, other):
        assert each.import_knowledge(old) == NOTHING
        assert votes(each) == {(b, "ann", False)}


@pytest.mark.parametrize("meanwhile", ["rename", "rename and reuse", "reindex", "delete"])
def test_a_withdrawn_vote_stays_away_whatever_happened_since(library, file, meanwhile):
    (car,), keyword = cars(library, count=1), "Car"
    library.define(keyword, "red")
    library.feedback(keyword, [car], user="ann")
    library.export_knowledge(file)
    if meanwhile.startswith("rename"):
        library.rename_keyword("Car", keyword := "Auto")
    if meanwhile == "rename and reuse":
        library.define("Car", "red")
    if meanwhile == "reindex":
        (car,) = cars(library, count=1, shift=0.02)
    library.feedback(keyword, withdraw=[car], user="ann")
    if meanwhile == "delete":
        library.delete_keyword(keyword)
    assert library.import_knowledge(file).added == (("Car",) if meanwhile == "delete" else ())
    assert not library.judgements()


def test_one_name_on_two_machines_stays_two_voters(library, other, file, monkeypatch):
    (car,) = cars(library, count=1)
    library.feedback("RedCar", [car], user="ann")
    library.export_knowledge(file)
    monkeypatch.setenv("MPEG7_MACHINE", "laptop")
    cars(other, count=1)
    other.feedback("RedCar", irrelevant=[car], user="ann")
    other.import_knowledge(file)
    assert votes(other) == {(car, "ann", True), (car, "ann", False)}
    assert other._training("RedCar", "ann").rejected == {car}


@pytest.mark.parametrize("indexed_first", [True, False])
def test_judgements_find_their_track_in_another_index_of_the_video(library, other, file, indexed_first):
    library.feedback("RedCar", [cars(library)[2]], user="ann")
    library.export_knowledge(file)
    if not indexed_first:
        other.import_knowledge(file)
    theirs = cars(other, shift=0.03)
    other.import_knowledge(file)
    assert votes(other) == {(theirs[2], "ann", True)}


def test_a_clash_is_reported_and_only_an_unused_starter_gives_way(library, other, file):
    for keyword in ("Bus", "Sky", "Sea", "Grass"):
        library.define(keyword, "white")
    library.define("Same", "grey,fast")
    library.export_knowledge(file)
    other.define("bus", "red")
    other.define("Same", "Gray, fast")
    other.define("Face", "pink")
    other.define("Lawn", "Grass, smooth")
    other.delete_keyword("Cheetah")
    other.feedback("Sea", cars(other))
    before = definitions(other)

    done = other.import_knowledge(file)
    assert done.clashes == tuple(Clash(each, before[each], "white") for each in ("bus", "Grass", "Sea"))
    assert (done.added, done.redefined) == ((), ("Sky",))
    assert definitions(other) == before | {"Sky": "white"}


def test_a_file_cannot_redescribe_an_object_of_the_library(library, other, file):
    (car,) = cars(library, count=1)
    library.feedback("RedCar", [car])
    library.export_knowledge(file)
    file.write_text(file.read_text("utf-8").replace('\\"area\\":0.02', '\\"area\\":0.9'), "utf-8")
    cars(other, count=1)
    other.import_knowledge(file)
    assert other._training("RedCar", None).positives[0].object.area == 0.02


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"relevant"', '"maybe"', "none of relevant"),
        ('"Bus"', '"left"', "word of the query language"),
        ('"large, red"', '"large, rde"', "definition of Bus"),
        ('"large, red"', '"Bus"', "through itself"),
        ('"large, red"', '"large", "red"', "must have one skos:definition, and has 2"),
        ("+00:00", "", "has the time"),
        ("m7:version 1", "m7:version 2", "Upgrade"),
        ("m7:judgements", "m7:other", "cut short"),
        ("m7:descriptors", "m7:other", "must have one m7:descriptors"),
        ('\\"end\\":[2,1]', '\\"end\\":[2,0]', "cannot be read"),
        ('\\"end\\":[2,1]', '\\"end\\":[-2,1]', "no object can have"),
        ('\\"times\\":[0.0,2.0]', '\\"times\\":[0.0]', "no object can have"),
        ('\\"circularity\\":4', '\\"circularity\\":400', "profile"),
        ("[25,3,3]", "[25,3,32]", "dominant colour"),
        ("@prefix", "prefix", "is not Turtle"),
    ],
)
def test_a_bad_file_changes_nothing(library, other, file, old, new, cause):
    library.define("Bus", "large, red")
    library.feedback("Bus", cars(library))
    library.export_knowledge(file)
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(DocumentError, match=cause):
        other.import_knowledge(file)
    assert other._db.mark() == (0, 0)


@pytest.mark.parametrize("time", ["1970-01-01T00:00:00+14:00", "9999-12-31T23:59:59-23:59"])
def test_a_vote_from_a_wrong_clock_can_be_withdrawn_and_exported(library, other, file, time):
    (car,) = cars(library, count=1)
    library.feedback("RedCar", [car], user="ann")
    library.export_knowledge(file)
    file.write_text(file.read_text("utf-8").replace(library.judgements()[0].time, time), "utf-8")
    other.import_knowledge(file)
    other.feedback("RedCar", withdraw=[car], user="ann")
    assert other.import_knowledge(file) == NOTHING
    other.export_knowledge(file)
    assert library.import_knowledge(file).withdrawn == 1


def test_mutated_exports_are_refused_or_train(tmp_path):
    exports, things = mutation.seeds(tmp_path)
    chance = random.Random(1)
    taken = [
        mutation.examine(mutation.mutated(text, chance), media_type, things, tmp_path / str(number))
        for number, (media_type, text) in enumerate([*exports.items()] * 25)
    ]
    assert 0 < sum(taken) < len(taken)


def test_files_as_windows_saves_them(library, other, file):
    library.feedback("RedCar", cars(library))
    library.export_knowledge(file)
    written = file.read_text("utf-8")
    file.write_text(written, "utf-16")
    with pytest.raises(DocumentError, match="save it as UTF-8"):
        other.import_knowledge(file)
    file.write_text(written, "utf-8-sig", newline="\r\n")
    assert other.import_knowledge(file).judgements == 4


def test_a_remote_context_is_not_fetched(library, tmp_path, listener):
    (file := tmp_path / "k.jsonld").write_text(f'{{"@context": "{listener.address}", "@id": "urn:x"}}')
    with pytest.raises(DocumentError, match="fetches nothing"):
        library.import_knowledge(file)
    assert not listener.called()


def test_what_is_not_an_export_is_named(library, tmp_path):
    (tmp_path / "empty.ttl").touch()
    (tmp_path / "folder.ttl").mkdir()
    for name, cause in (("empty", "no knowledge"), ("folder", "not a file"), ("absent", "No such file")):
        with pytest.raises(DocumentError, match=cause):
            library.import_knowledge(tmp_path / f"{name}.ttl")
    with pytest.raises(UsageError, match=r"\.ttl"):
        library.export_knowledge(tmp_path / "k.csv")
    with pytest.raises(DocumentError, match="Cannot write"):
        library.export_knowledge(tmp_path / "folder.ttl")


def test_objects_without_descriptors_travel(library, other, file):
    bare = made.thing(None, track=None, area=None, local=None, integrated=None, contour_shape=None)
    (shot,) = made.add(library, made.shot(bare))
    library.feedback("Face", [shot.objects[0].id])
    library.export_knowledge(file)
    other.import_knowledge(file)
    assert other._training("Face", None).positives[0].object == shot.objects[0]


def test_the_commands(library, other, mpeg7, file):
    (car,) = cars(library, count=1)
    library.define("Bus", "red")
    library.feedback("Bus", [car], user="ann")
    library.feedback("Bus", irrelevant=[car], user="bob")
    other.define("Bus", "blue")
    assert mpeg7("knowledge", "export", file).status == 0
    imported = mpeg7("knowledge", "import", file, "--library", other.path)
    assert "2 judgements" in imported.err and "Bus stays 'blue'" in imported.err
    assert car in mpeg7("knowledge", "contested", "--library", other.path).out
