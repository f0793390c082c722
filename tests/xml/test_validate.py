import pytest

from mpeg7engine.model import ScalableColor
from mpeg7engine.xml import validate as judge
from mpeg7engine.xml.write import Exported, document
from tests import made
from tests.xml.documents import save, shot_list


def written(count=1):
    thing = made.thing(scalable_color=ScalableColor((0,) * 16))
    video, shots = made.video(*(made.shot(thing, start=n, end=n + 1) for n in range(count)))
    relations = [{each.objects[0].id: [("urn:a:b", shots[0].objects[0].id)]} for each in shots]
    return b"".join(document(video, map(Exported, shots, relations))).decode()


def line_of(text, part):
    return text[: text.rindex(part)].count("\n") + 1


def faults(tmp_path, text, schema=None):
    return judge.validate(save(tmp_path / "a.xml", text), schema).faults


@pytest.mark.parametrize(
    ("right", "wrong", "reason"),
    [
        ('numOfCoeff="16"', 'numOfCoeff="32"', "16 values, but numOfCoeff is 32"),
        ("<Index>25 3", "<Index>32 3", "past its 32 bins"),
        ('target="#', 'target="#x', "not in the document"),
        ('-xy" spatialRef="true"', '-z" spatialRef="true"', "not in the document"),
        ("<Intensity>2<", "<Intensity>6<", "Intensity"),
        ("<HighestPeakY>", "<Odd/><HighestPeakY>", "Odd"),
        ("</HighestPeakY>", "</Highest>", "not well-formed"),
    ],
)
@pytest.mark.parametrize("shots", [1, 8])
def test_a_fault_has_its_line_and_reason(tmp_path, monkeypatch, shots, right, wrong, reason):
    monkeypatch.setattr(judge, "SHOTS_AT_A_TIME", 2)
    text = wrong.join(written(shots).rsplit(right, 1))
    [fault] = faults(tmp_path, text)
    assert fault.line == line_of(text, wrong)
    assert reason in fault.reason


def test_a_long_document_is_judged_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(judge, "SHOTS_AT_A_TIME", 10)
    text = written(45)
    assert not faults(tmp_path, text)
    assert len(faults(tmp_path, text.replace("<Intensity>2<", "<Intensity>6<"))) == 45


def test_every_fault_is_reported_not_just_the_first(tmp_path):
    text = (
        written()
        .replace("<StructuralUnit", "<Odd/><StructuralUnit")
        .replace("<Percentage>31", "<Percentage>32")
    )
    assert {line_of(text, "<Odd/>"), line_of(text, "<Percentage>")} <= {
        each.line for each in faults(tmp_path, text)
    }


def test_a_foreign_file_may_be_outside_our_profile_and_still_valid(mpeg7, tmp_path):
    ran = mpeg7("validate", save(tmp_path / "theirs.xml", shot_list((0, 1))))
    assert ran.status == 1
    assert "theirs.xml:2: " in ran.out
    assert "not the same as invalid MPEG-7" in ran.out
    ours = mpeg7("validate", save(tmp_path / "ours.xml", written().replace("<Intensity>2", "<Intensity>6")))
    assert "not the same as invalid" not in ours.out


def test_an_unknown_type_and_an_unknown_root_are_faults(tmp_path):
    [fault] = faults(tmp_path, written().replace("ContourShapeType", "FaceType"))
    assert "FaceType" in fault.reason
    assert [each.reason for each in faults(tmp_path, "<Mpeg7/>")] == [
        "the schema has no root element Mpeg7 in no namespace"
    ]


def test_against_the_iso_schema(mpeg7, shared, tmp_path):
    schema = shared / "mpeg7" / "xsd" / "mpeg7-v1.xsd"
    theirs = save(tmp_path / "theirs.xml", shot_list((0, 1)))
    assert mpeg7("validate", theirs, shared / "mpeg7" / "example.xml", "--schema", schema).status == 0
    assert "not a usable XML schema" in mpeg7("validate", theirs, "--schema", theirs).err
