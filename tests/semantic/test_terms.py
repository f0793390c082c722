"""A quoted term in queries, with the stand-in model."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mpeg7engine import Library, MissingExtraError, Mpeg7Error, UsageError
from mpeg7engine.library.phrases import _plain
from tests.semantic.stand_in import names


@pytest.fixture
def embedded(library, model):
    library.embed()
    model.read.clear()
    return library


@pytest.mark.parametrize("arguments", [("query", '"a dog"'), ("embed",)])
def test_without_the_extra_it_says_what_to_install_and_run(no_extra, mpeg7, arguments):
    done = mpeg7(*arguments)
    assert (done.status, done.out) == (1, "")
    assert '\n  pip install ".[semantic]"\n' in done.err
    assert done.err.endswith("\n  mpeg7 embed\n")


def test_a_keyword_with_text_can_be_defined_without_the_extra(no_extra, library):
    library.define("Dog", '"a dog", fast')
    assert library.query("moving").total == 1
    with pytest.raises(MissingExtraError, match="a dog"):
        library.query("Dog")


def test_before_embedding_a_text_is_an_error_and_not_an_empty_result(library, model):
    with pytest.raises(Mpeg7Error, match="mpeg7 embed"):
        library.query('"navy"')


def test_text_prunes_and_ranks(embedded):
    hits = embedded.query('"navy"')
    assert names(hits) == ["navy-1", "navy-2"]
    assert (hits.notes, hits.unjudged) == ((), 0)
    assert not embedded.query('"gold"')


def test_it_works_wherever_a_term_does(embedded):
    embedded.define("Box", '"scarlet", moving')
    assert names(embedded.query('Box while background "leaf"')) == ["film"]
    assert names(embedded.query('"scarlet" without "leaf"')) == ["scarlet"]
    assert set(names(embedded.query('[picture, not "navy"]'))) == {"scarlet", "mud"}
    assert set(names(embedded.query('picture ("navy" or "scarlet")'))) == {"navy-1", "navy-2", "scarlet"}


def test_the_background_does_not_match_what_moves_in_front_of_it(embedded):
    assert embedded.query('moving "scarlet"')
    assert not embedded.query('background "scarlet"')


def test_a_text_is_read_once_however_it_is_typed(embedded, model):
    for text in ('"navy"', '"The  NAVY"', "\u201ca navy.\u201d", '"na\u200bvy"'):
        with Library(embedded.path) as other:
            assert names(other.query(text)) == ["navy-1", "navy-2"]
    assert model.read == ["navy"]


def test_general_words_need_no_reading(embedded, model):
    assert not embedded.query('"People" or "a vehicle"')
    assert model.read == []


def test_a_damaged_cache_of_texts_is_made_again(embedded):
    embedded.query('"navy"')
    for file in (*embedded.path.glob("cache/texts/*"), *embedded.path.glob("cache/grades/*")):
        file.write_bytes(bytes(file.stat().st_size))
    assert names(Library(embedded.path).query('"navy"')) == ["navy-1", "navy-2"]


@pytest.mark.parametrize("text", ['"?!"', f'"{"x" * 1001}"'])
def test_text_without_words_or_end_is_refused(embedded, text):
    with pytest.raises(UsageError, match="Free text"):
        embedded.query(text)


@given(st.text(max_size=40))
def test_any_text_is_made_plain_or_refused(text):
    try:
        plain = _plain(text)
    except UsageError:
        assert not any(each.isascii() and each.isalnum() for each in text.lower().removeprefix("a "))
    else:
        assert plain == plain.strip() and plain.encode()


def test_a_query_says_when_objects_are_not_embedded(embedded, media, mpeg7):
    Image.new("RGB", (60, 40), (20, 35, 135)).save(media / "navy-3.png")
    embedded.index(media / "navy-3.png", jobs=1)
    done = mpeg7("query", '"navy"', "--json")
    assert len(json.loads(done.out)) == 2
    assert "1 of " in done.err and "not embedded yet" in done.err and "1 shot could not be judged" in done.err
    assert "navy-3" not in names(embedded.query('[not "navy"]'))
    assert not embedded.query("picture").notes
    assert "Embedded 1 object " in mpeg7("embed").err
    assert len(embedded.query('"navy"')) == 3
