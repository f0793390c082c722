import io
import json

import pytest

from mpeg7engine import Library, NotFoundError, UsageError
from tests.knowledge.scene import cars, definitions, votes


def test_a_new_library_has_the_starters(library):
    assert set(definitions(library)) == {"RedCar", "BlueCar", "Cheetah", "Face", "Sky", "Grass", "Sea"}
    assert all(each.starter for each in library.keywords())


def test_starters_stay_redefined_and_deleted(library):
    library.define("redcar", "  red,\n fast ")
    library.delete_keyword("SKY")
    with Library(library.path) as again:
        assert definitions(again)["RedCar"] == "red, fast"
        assert "Sky" not in definitions(again)
        assert [each.name for each in again.keywords() if not each.starter] == ["RedCar"]


@pytest.mark.parametrize(
    ("name", "description", "cause"),
    [
        ("before", "red", "word of the query language"),
        ("Red Car", "red", "letters, digits"),
        ("Bus", "rde", "red"),
        ("Bus", "", "."),
        ("Bus", '"\udcff"', "."),
        ("Car", "Racer, red", "through itself"),
    ],
)
def test_a_bad_definition_changes_nothing(library, name, description, cause):
    library.define("Car", "oblong")
    library.define("Racer", "fast Car")
    before = definitions(library)
    with pytest.raises(UsageError, match=cause):
        library.define(name, description)
    assert definitions(library) == before


def test_redefining_and_renaming_keep_judgements(library):
    first, *_ = cars(library)
    library.feedback("RedCar", [first], user="ann")
    library.define("RedCar", "any")
    library.define("Racer", "fast redcar")
    library.rename_keyword("RedCar", "Ferrari")
    assert votes(library, "Ferrari") == {(first, "ann", True)}
    assert definitions(library)["Racer"] == "fast Ferrari"
    library.define("RedCar", "red")
    assert not library._training("RedCar", "ann")
    library.rename_keyword("ferrari", "FERRARI")
    assert library._training("FERRARI", "ann").confirmed == {first}


def test_renaming_never_overwrites(library):
    with pytest.raises(UsageError, match="already a keyword BlueCar"):
        library.rename_keyword("RedCar", "bluecar")
    with pytest.raises(NotFoundError, match="Did you mean 'RedCar'"):
        library.rename_keyword("RedCra", "Other")


def test_a_keyword_that_another_uses_is_not_deleted(library):
    library.define("Racer", "fast RedCar")
    with pytest.raises(UsageError, match="definition of Racer"):
        library.delete_keyword("RedCar")


def test_deleting_a_judged_keyword_needs_consent(library):
    first, *_ = cars(library)
    library.feedback("RedCar", [first])
    library.feedback("BlueCar", irrelevant=[first])
    with pytest.raises(UsageError, match="with_judgements"):
        library.delete_keyword("RedCar")
    library.delete_keyword("RedCar", with_judgements=True)
    library.define("RedCar", "red")
    assert not library._training("RedCar", None)
    assert library._training("BlueCar", None).rejected == {first}


@pytest.mark.parametrize(("answer", "kept"), [("n", True), ("y", False)])
def test_the_command_asks_first(library, mpeg7, monkeypatch, answer, kept):
    library.feedback("RedCar", cars(library))
    unasked = mpeg7("keyword", "delete", "RedCar")
    assert unasked.status == 2 and "4 judgements" in unasked.err and "--yes" in unasked.err
    terminal = io.StringIO(answer + "\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    mpeg7("keyword", "delete", "RedCar")
    assert ("RedCar" in definitions(library)) == kept


def test_the_commands(library, mpeg7):
    a, b, c, _ = cars(library)
    assert mpeg7("define", "Bus", "red,", "large").status == 0
    assert mpeg7("feedback", "bus", "--relevant", f"{a}, {b.upper()}", "--irrelevant", c).status == 0
    assert mpeg7("feedback", "Bus", "--withdraw", b).status == 0
    assert mpeg7("keyword", "rename", "Bus", "Coach").status == 0
    listed = {each["name"]: each for each in json.loads(mpeg7("list", "keywords", "--json").out)}
    assert (listed["Coach"]["definition"], listed["Coach"]["judgements"]) == ("red, large", 2)
    judged = json.loads(mpeg7("list", "judgements", "--json").out)
    assert [(each["object"], each["relevant"]) for each in judged] == [(a, True), (c, False)]
    assert mpeg7("feedback", "Coach").status == 2
    assert mpeg7("feedback", "Coach", "--relevant", a, "--colour", "red").status == 2
