from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine import Library
from mpeg7engine.qlang import join
from mpeg7engine.qlang.answer import _as_seen
from tests.qlang import brute

COMMON = ["before", "after", "while", "left of", "above", "near", "appears before"]


@st.composite
def queries(draw, most, across):
    terms = draw(st.lists(st.sampled_from(list(brute.TERMS)), min_size=1, max_size=most))
    relation = st.sampled_from(COMMON) | st.sampled_from(brute.RELATIONS)
    links = [
        (
            *draw(st.permutations(range(len(terms))))[:2],
            draw(st.lists(relation, min_size=1, max_size=draw(st.sampled_from([1, 1, 2])))),
            across and (number == 0 or draw(st.booleans())),
            draw(st.sampled_from([None, None, 1, 5])),
        )
        for number in range(draw(st.integers(across, len(terms))) if len(terms) > 1 else 0)
    ]
    absent = draw(st.sampled_from([[], [], [], ["red"], ["[not red]"], ["blue", "(blue or background)"]]))
    return brute.Asked(terms, links, absent, draw(st.sampled_from(["", *brute.WHERE])))


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("random")) as library:
        brute.fill(library, 1, videos=1)  # its rows stay in the table, dead
        library._expel(library.videos()[0].id)
        films = brute.fill(library, 2, videos=6, most=6)
        worths = {
            term: {hit.objects[0].id: hit.score for hit in _each_object(library, term)}
            for term in brute.TERMS
        }
        yield library, films, worths


def _each_object(library, term):
    """Marks aside, a hit's score is the mean of what each of its objects would score alone."""
    table, (rows, memberships) = library._table(), library._matching(term)
    for index, score in enumerate(_as_seen(table, rows, memberships)):
        yield library._ranked_hits(table, rows[index : index + 1], [score])[0]


def agree(filled, asked, beam):
    library, films, worths = filled
    expected, unjudged = asked.answer(films)
    small = patch.multiple(join, BEAM=beam, CROWD=min(beam, 16), CHUNK=10 * beam, WIDE=10 * beam)
    with small, patch.object(join, "threads_for", lambda rows: 3 if rows and beam == 2 else 1):
        hits = library.query(str(asked))
    assert {hit.shot for hit in hits} == set(expected)
    assert hits.unjudged == unjudged

    def score(ids):
        return sum(worths[term][each] for term, each in zip(asked.terms, ids, strict=True)) / len(ids)

    for hit in hits:
        chosen = tuple(each.id for each in hit.objects)
        assert chosen in expected[hit.shot]
        assert hit.score == pytest.approx(score(chosen), abs=1e-7)
        assert hit.score >= max(map(score, expected[hit.shot])) - (1e-7 if beam > 2 else 1.1e-3)
    assert [(-hit.score, hit.shot) for hit in hits] == sorted((-hit.score, hit.shot) for hit in hits)
    assert hits.explanation.steps[-1].shots == len(hits)


@settings(max_examples=200)
@given(queries(4, across=False), st.sampled_from([2, 64]))
def test_queries_in_one_shot(filled, asked, beam):
    agree(filled, asked, beam)


@settings(max_examples=60)
@given(queries(3, across=True), st.sampled_from([2, 64]))
def test_queries_across_shots(filled, asked, beam):
    agree(filled, asked, beam)


@pytest.mark.parametrize("across", [False, True])
@pytest.mark.parametrize("relation", brute.RELATIONS)
def test_every_relation(filled, relation, across):
    agree(filled, brute.Asked(["any", "any"], [(0, 1, [relation], across, None)], [], ""), 64)
