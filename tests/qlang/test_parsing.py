import contextlib
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine import QueryError, UsageError
from mpeg7engine.ontology.words import BARE, DESCRIPTORS, HEDGES, STARTERS
from mpeg7engine.qlang import syntax
from mpeg7engine.qlang.complete import complete
from mpeg7engine.qlang.keywords import check_definition, renamed
from mpeg7engine.qlang.parse import check_name, fold, parse_description, parse_query
from mpeg7engine.qlang.relations import SPATIAL, TEMPORAL
from mpeg7engine.qlang.tokens import MAX_LENGTH, MAX_NESTING

WORDS = [
    syntax.Word(name, word, hedge, BARE.get(word) == name)
    for name, descriptor in DESCRIPTORS.items()
    for word in descriptor.words
    for hedge in (None, *HEDGES * descriptor.fuzzy)
]
names = st.sampled_from(["RedCar", "x", "4x4", "2s", "हाथी", "猫", "Straße"]).map(syntax.Name)
texts = st.text("a \"'\\\u201d*[,", min_size=1, max_size=6).filter(str.strip)


def several(parts):
    return st.lists(parts, min_size=2, max_size=3)


def logic(leaves):
    return st.recursive(
        leaves,
        lambda inner: (
            inner.map(lambda part: part.part if isinstance(part, syntax.Not) else syntax.Not(part))
            | several(inner).map(lambda parts: syntax.all_of(*parts))
            | several(inner).map(lambda parts: syntax.any_of(*parts))
        ),
        max_leaves=5,
    )


descriptions = logic(
    st.sampled_from([each for each in WORDS if "speed" in each.descriptor])
    | st.sampled_from([*WORDS, syntax.Anything(), syntax.Like("o0123456789abcdef")])
    | names
    | texts.map(lambda text: syntax.Phrase(" ".join(text.split())))
)
conditions = logic(
    st.builds(syntax.Condition, st.sampled_from(["text", "video"]), st.sampled_from(["=", "!="]), texts)
    | st.sampled_from(
        ["activity = high", "duration > 1.5s", "moving <= 0", "recorded >= 2026-03", "indexed within 60s"]
    ).map(lambda text: syntax.Condition(*text.split()))
)
relations = st.builds(syntax.Relation, st.sampled_from(TEMPORAL)) | st.builds(
    syntax.Relation, st.sampled_from(SPATIAL), st.sampled_from([None, "always", "ever"])
)
links = st.builds(
    syntax.Link,
    st.lists(relations, min_size=1, max_size=2).map(tuple),
    st.booleans(),
    st.sampled_from([None, 0.0, 0.04, 7200.0]),
)
terms = st.builds(syntax.Term, descriptions, st.none() | names)
pairs = st.builds(syntax.Chain, st.tuples(terms, terms), st.tuples(links))
clauses = (
    pairs
    | st.builds(syntax.Chain, st.tuples(terms))
    | st.builds(syntax.Without, st.builds(syntax.Term, descriptions))
)
boths = several(clauses).map(tuple).map(syntax.Both)
eithers = st.builds(syntax.Either, st.tuples(clauses | boths, pairs))
patterns = clauses | boths | eithers | st.builds(syntax.Both, st.tuples(eithers, clauses))


@settings(max_examples=120)
@given(
    st.builds(syntax.Query, patterns, st.none() | conditions) | st.builds(syntax.Query, st.none(), conditions)
)
def test_printing_then_parsing_gives_the_query_back(query):
    assert parse_query(str(query)) == query


@settings(max_examples=150)
@given(descriptions)
def test_printing_then_parsing_gives_the_description_back(description):
    assert parse_description(str(description)) == description


@given(st.text(max_size=30))
def test_any_text_parses_or_is_refused(text):
    with contextlib.suppress(QueryError):
        assert str(parse_query(text))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("  RED\u00a0 BEFORE\tBlue ,left   OF\n", "red before blue, left of"),
        ("\ufeffred left-of blue\u200b", "red left of blue"),
        ("[Colour : grey, x position: centre, leftwards]", "[gray, x position: middle, leftward]"),
        ("where text: \u201cthe mayor\u2019s car\u201d", 'where text: "the mayor\u2019s car"'),
        ("where text: 'the mayor's car'", 'where text: "the mayor\'s car"'),
        ("where text: \u201eFlut\u201c", "where text: Flut"),
        ("red before blue, within 1.5 minutes, across shots", "red before blue across shots within 1:30"),
        ("red before blue, and green", "red before blue and green"),
        ("fast RedCar", "[fast and RedCar]"),
        ("RedCar[leftward]", "RedCar leftward"),
        ("color: red or orange before blue", "(red or orange) before blue"),
        ("x speed: slow or fast", "[x speed: slow or x speed: fast]"),
        ("where activity: low or high", "where activity = low or activity: HIGH"),
        ("where duration \u2265 3 s and moving objects: 0", "where duration >= 3, moving = 0"),
        ("where recorded after 2026-03-01 10:00", "where recorded > 2026-03-01T10:00"),
    ],
)
def test_text_as_people_type_it(typed, clean):
    assert parse_query(typed) == parse_query(clean)


@pytest.mark.parametrize(
    ("text", "marked", "said"),
    [
        ("RedCar befor Cheetah, left of", "befor", "Did you mean 'before'?"),
        ("fast Cheeta", "Cheeta", "Did you mean 'Cheetah'?"),
        ("RedCar before Cheetah, left", "left", "Did you mean 'left of'?"),
        ("RedCar before", "", "Expected a keyword"),
        ("[red, fast", "", "']'"),
        ("red, fast", ",", "[red, fast]"),
        ("RedCar and not Sky", "not", "'A without B'"),
        ("red medium", "medium", "'size: medium'"),
        ("[colr: red]", "colr", "Did you mean 'color'?"),
        ("color: gren", "gren", "Did you mean 'green'?"),
        ("very red", "very red", "not color"),
        ("RedCar as before", "before", "cannot be an alias"),
        ("red always before blue", "before", "'left of'"),
        ("red before blue within soon", "soon", "length of time"),
        ("where recorded > 01/02/2026", "01/02/2026", "year first"),
        ("where durration > 3s", "durration", "Did you mean 'duration'?"),
        ('where text: "flood', '"', "never closed"),
        ("where text: big flood", "flood", "double quotes"),
        ("like s0123456789abcdef", "s0123456789abcdef", "object's ID"),
        ("(red with blue) before green", "n", "one object on each side"),
        ("", "", "empty"),
        ("(" * (MAX_NESTING + 1), "(", "nested at most"),
        pytest.param("red " * MAX_LENGTH, "r", "at most 10,000 characters", id="long"),
    ],
)
def test_an_error_marks_the_place_and_says_what_was_expected(text, marked, said):
    with pytest.raises(QueryError) as raised:
        parse_query(text, STARTERS)
    error = raised.value
    assert text[error.position : error.position + error.length] == marked
    assert said in error.reason
    assert str(error).endswith("^")


@pytest.mark.parametrize("name", ["Café", "हाथी", "4x4", "my_car", "x"])
def test_a_keyword_may_be_in_any_script(name):
    assert check_name(unicodedata.normalize("NFD", name)) == name
    assert fold(parse_description(name.upper(), [name]).name) == fold(name)


@pytest.mark.parametrize(
    "name", ["", "Red", "BEFORE", "grey", "of", "duration", "red car", "a-b", "_", "k" * 101]
)
def test_names_that_a_query_could_not_use_are_refused(name):
    with pytest.raises(UsageError):
        check_name(name)


def test_definitions_may_use_keywords_but_not_in_a_circle():
    known = {"a": "red", "b": "A, fast"}
    check_definition("c", "b or a", known)
    with pytest.raises(UsageError, match="a -> b -> a"):
        check_definition("A", "b", known)
    with pytest.raises(QueryError, match="not a keyword"):
        check_definition("c", "d", known)
    with pytest.raises(UsageError, match="deep"):
        check_definition("k9", "k8", {"k0": "red"} | {f"k{n}": f"k{n - 1}" for n in range(1, 9)})
    assert renamed('A,  "a" or not a', "a", "Car") == 'Car,  "a" or not Car'


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Re", ["RedCar", "red"]),
        ("RedCar be", ["before", "below"]),
        ("RedCar before Cheetah, left o", ["left of"]),
        ("RedCar always ", list(SPATIAL)),
        ("[shape: ", ["round", "medium", "oblong", "very", "slightly", "not"]),
        ("Sky as heaven above Sea and hea", ["heaven"]),
        ("where activity: ", ["low", "medium", "high"]),
        ("red ) ", []),
    ],
)
def test_completion_follows_the_grammar(text, offered):
    found = complete(f"{text} ignored", len(text), STARTERS)
    assert [each.text for each in found] == offered
    assert all(fold(each.text).startswith(fold(text[each.start :])) for each in found)
