import pytest
from hypothesis import given, settings

from mpeg7engine import Library
from mpeg7engine.errors import DocumentError, NotFoundError
from mpeg7engine.model import Annotation
from mpeg7engine.xml.addresses import path_of, uri_of
from mpeg7engine.xml.write import Exported, document
from tests import made
from tests.xml.documents import read_file, save
from tests.xml.iso import assert_iso_valid
from tests.xml.values import described, paths

QUERIES = ["red", "fast", "Car", "Car before blue", "moving left of moving", 'where text: "flood"']


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("round")


@settings(max_examples=100)
@given(described())
def test_every_field_survives_writing_and_reading(scratch, drawn):
    video, shot = drawn
    for namespace in (2001, 2004):
        file = save(scratch / "shot.xml", b"".join(document(video, [Exported(shot)], namespace)))
        reading, [back] = read_file(file)
        assert reading.accounts[0].video == video
        assert back == shot
        assert not reading.skipped


@settings(max_examples=300)
@given(paths)
def test_any_path_survives_as_a_uri(path):
    assert path_of(uri_of(path)) == path
    assert uri_of(path).isascii()


@pytest.fixture
def taught(library):
    for number in (3, 1, 2):
        shots = [
            made.shot(
                *(
                    made.thing(
                        color,
                        start + at,
                        start + at + 1 + at / 9,
                        (0.1 + at / 10, 0.5),
                        (0.2 + at * number / 30, 0.5),
                        (0.02 * (at + number), 0.1),
                    )
                    for at, color in enumerate([made.RED, made.BLUE, (220, 40, 10 * number), made.TAN])
                ),
                start=start,
                end=start + 10,
                annotations=(Annotation("a flood & <more>"),) * (number == 1),
            )
            for start in (0, 10, 20)
        ]
        named = made.add(library, *shots, name=f"film {number}: é%20.mp4", extractor="default/1")
    library.fit_ontology()
    library.define("Car", "red")
    library.feedback("Car", [named[0].objects[0].id], [named[0].objects[2].id], user="ann")
    return library


@pytest.mark.parametrize(("per", "namespace"), [("shot", 2001), ("video", 2004)])
def test_an_export_answers_alike_in_an_empty_library(taught, tmp_path, per, namespace):
    taught.export(tmp_path / "out", per=per, namespace=namespace)
    with Library(tmp_path / "other") as other:
        first = other.import_documents(tmp_path / "out")
        assert not any(each.skipped for each in first)
        assert list(other.objects()) == list(taught.objects())
        assert list(other.shots()) == list(taught.shots())
        assert list(other.videos()) == list(taught.videos())
        assert other.judgements() == taught.judgements()
        for query in QUERIES:
            assert list(other.query(query)) == list(taught.query(query))
        for library in (other, taught):
            before = library._db.mark()
            assert {each.status for each in library.import_documents(tmp_path / "out")} == {"unchanged"}
            assert library._db.mark() == before


@pytest.mark.parametrize("namespace", [2001, 2004])
@pytest.mark.parametrize("shots_only", [False, True])
def test_exports_are_iso_valid(taught, shared, namespace, shots_only):
    for _, content in taught.documents(per="video", namespace=namespace, shots_only=shots_only):
        assert_iso_valid(shared, b"".join(content), namespace)


def test_an_export_carries_relations_and_confirmed_keywords(taught):
    written = b"".join(piece for _, content in taught.documents() for piece in content).decode()
    first, _, third, _ = (each.id for each in list(taught.objects())[:4])
    assert f'TemporalRelationCS:2001:precedes" source="#{first}" target="#{third}"' in written
    assert f'SpatialRelationCS:2001:right" source="#{third}" target="#{first}"' in written
    assert written.count("<Keyword>Car</Keyword>") == 1


def test_a_crowd_has_a_bounded_number_of_relations(library):
    made.add(library, made.shot(*(made.thing(start=n / 100, at=(n / 200, 0.5)) for n in range(150))))
    [(_, content)] = library.documents()
    assert b"".join(content).count(b"TemporalRelationCS") == 150 * 12


def test_the_shots_only_form_is_what_opencast_and_advene_read(taught):
    written = [b"".join(content).decode() for _, content in taught.documents(shots_only=True)]
    assert len(written) == 3
    assert '<Mpeg7 xmlns="urn:mpeg:mpeg7:schema:2001"' in written[0]
    assert 'criteria="temporal"' in written[0]
    assert "T00:00:10:0F1000</MediaTimePoint><MediaDuration>PT0H0M10S0N1000F<" in written[0]
    assert "SpatioTemporal" not in written[0]


def test_chosen_shots_add_up_and_fill_in_a_shot_list(taught, tmp_path):
    names = [each.id for each in taught.shots()]
    assert taught.export(tmp_path / "one", shots=names[1:2]).turtle == ()
    taught.export(tmp_path / "two", shots=names[:1])
    taught.export(tmp_path / "bare", shots_only=True)
    with pytest.raises(NotFoundError, match="no shot s0"):
        taught.export(tmp_path / "none", shots=["s0"])
    with Library(tmp_path / "other") as other:
        for folder in ("bare", "one", "two", "bare"):
            other.import_documents(tmp_path / folder)
        assert [each.id for each in other.shots()] and {each.id for each in other.shots()} == set(names)
        assert [each.id for each in other.objects()] == [each.id for each in list(taught.objects())[:8]]


def test_an_edited_object_loses_its_id(library, tmp_path):
    [shot] = made.add(library, made.shot(made.thing(made.RED), made.thing(made.BLUE)))
    library.export(tmp_path / "out")
    [file] = (tmp_path / "out").glob("*.xml")
    file.write_text(file.read_text().replace("<Index>25 3 3<", "<Index>3 25 3<"))
    with Library(tmp_path / "other") as other:
        [report] = other.import_documents(file)
        assert [each.id == old.id for each, old in zip(other.objects(), shot.objects, strict=True)] == [
            False,
            True,
        ]
    assert any("ID that does not cover" in reason for reason in report.skipped)
    assert library.import_documents(file)[0].status == "unchanged"


def test_exporting_again_drops_what_is_outdated_but_not_another_librarys_export(library, tmp_path):
    for name in ("a.mp4", "b.mp4"):
        made.add(library, made.shot(made.thing()), name=name)
    library.export(tmp_path / "out", per="video")
    library.export(tmp_path / "out", shots_only=True)
    library.remove("/media/a.mp4")
    assert library.export(tmp_path / "out", per="video").removed == 1
    assert len(list((tmp_path / "out").glob("*.xml"))) == 3
    with Library(tmp_path / "other") as other, pytest.raises(DocumentError, match="another library"):
        other.export(tmp_path / "out")


def test_an_export_replaces_only_its_own_files(library, tmp_path):
    made.add(library, made.shot(made.thing()))
    notes = save(tmp_path / "out" / "notes.xml", "<mine/>")
    library.export(tmp_path / "out")
    library.export(tmp_path / "out")
    assert notes.read_text() == "<mine/>"
    mine = save(tmp_path / "busy" / "knowledge.ttl", "# my own graph")
    with pytest.raises(DocumentError, match="Nothing was written"):
        library.export(tmp_path / "busy")
    assert list(mine.parent.iterdir()) == [mine]
    assert mine.read_text() == "# my own graph"
