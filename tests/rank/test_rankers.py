from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from mpeg7engine.knowledge.votes import Example, Facets
from mpeg7engine.model import ColorShare, DominantColor
from mpeg7engine.rank import gmm, palettes, svm, taught
from mpeg7engine.rank.examples import examples_of
from mpeg7engine.rank.facets import FACETS
from mpeg7engine.rank.features import feature_columns, points_of
from mpeg7engine.rank.mixtures import smallest_mixture
from mpeg7engine.rank.points import as_block
from tests.rank.plain import plain_scores, plain_squares
from tests.rank.things import SORTS, thing

SORT = np.array(list(SORTS) * 60)
OBJECTS = [thing(sort, seed, id=f"o{seed:016x}") for seed, sort in enumerate(SORT)]
COLUMNS = feature_columns(OBJECTS)
ROWS = np.arange(len(OBJECTS))
both = pytest.mark.parametrize("ranker", [svm, gmm])


def judged(positives, negatives=(), marks=("positive",) * 3):
    return examples_of(
        [Example(OBJECTS[row], Facets(*marks)) for row in positives],
        [Example(OBJECTS[row], Facets.of("irrelevant")) for row in negatives],
    )


def scores(ranker, examples):
    return ranker.score(COLUMNS, ranker.train(examples), ROWS)


def best(found, count):
    return set(SORT[np.argsort(-found)[:count]])


@both
@pytest.mark.parametrize(("positives", "negatives"), [([0], []), ([0, 5, 10], []), ([0, 5], [1, 2, 3, 4])])
def test_the_positives_sort_comes_first_and_is_accepted(ranker, positives, negatives):
    found = scores(ranker, judged(positives, negatives))
    assert best(found, 60) == {"red round"}
    assert (found[SORT == "red round"] > taught.BOUNDARY).all()
    assert (found[SORT == "green rough"] < taught.BOUNDARY).all()


@both
def test_negatives_alone_send_their_sort_to_the_end(ranker):
    assert best(-scores(ranker, judged([], [0])), 60) == {"red round"}


@both
@pytest.mark.parametrize(
    ("marks", "sorts"),
    [
        (("positive", "neutral", "neutral"), {"red round", "red square"}),
        (("neutral", "positive", "neutral"), {"red round", "white round"}),
    ],
)
def test_one_facet_alone_decides_when_the_others_are_neutral(ranker, marks, sorts):
    found = scores(ranker, judged([0, 5, 10], marks=marks))
    assert best(found, 120) == sorts
    assert (found[np.isin(SORT, list(sorts))] > taught.BOUNDARY).mean() > 0.75


def test_this_shape_but_not_this_color():
    found = scores(gmm, judged([0, 5], marks=("negative", "positive", "neutral")))
    assert best(found, 60) == {"white round"}


def test_facet_weights_follow_the_positives():
    marks = [("positive", "positive", "neutral"), ("positive", "neutral", "negative")]
    examples = examples_of([Example(OBJECTS[row], Facets(*each)) for row, each in enumerate(marks)])
    assert examples.facet_weights.tolist() == [1, 0.5, 0]


@both
def test_a_score_is_the_same_in_any_row_and_block(ranker, monkeypatch):
    model = ranker.train(judged([0, 1, 5, 6], range(12, 15)))
    whole, order = ranker.score(COLUMNS, model, ROWS), np.random.default_rng(0).permutation(ROWS)
    monkeypatch.setattr(taught, "BLOCK", 13)  # the last block has one row
    monkeypatch.setattr(taught, "threads_for", lambda rows: 2)
    shuffled = feature_columns([OBJECTS[row] for row in order])
    assert np.array_equal(ranker.score(shuffled, model, ROWS), whole[order])


def test_the_svm_is_its_plain_float64_version():
    examples = judged([0, 5, 10, 1, 6], [2, 3, 4, 7, 8, 9, 15])
    assert np.allclose(scores(svm, examples), plain_scores(examples, COLUMNS, ROWS), atol=1e-4)


def test_the_boundary_is_that_of_scikit_learn():
    examples = judged([0, 5, 10, 1, 6], [2, 3, 4, 7, 8, 9])
    points, weights = points_of(examples.columns), svm.block_weights(examples)
    own, all_ = (np.exp(-svm.GAMMA * plain_squares(p, points, weights)) for p in (points, points_of(COLUMNS)))
    expected = SVC(kernel="precomputed", C=svm.COST).fit(own, examples.relevant).decision_function(all_)
    clear = np.abs(expected) > 0.05  # its hinge is not squared, which moves the boundary a little
    assert clear.mean() > 0.9
    assert np.array_equal((scores(svm, examples) > taught.BOUNDARY)[clear], expected[clear] > 0)


@both
def test_many_marks_with_slips_make_a_small_ranker_that_is_right(ranker):
    relevant = (SORT == "red round") ^ (ROWS % 11 == 0)
    examples = judged(ROWS[relevant], ROWS[~relevant])
    assert len(svm.train(examples)["anchors"]) <= svm.MOST_ANCHORS
    assert (SORT[np.argsort(-scores(ranker, examples))[:60]] == "red round").mean() > 0.95


@both
def test_equal_objects_with_opposite_marks_and_bare_objects_do_no_harm(ranker):
    bare = replace(OBJECTS[0], **dict.fromkeys(OBJECTS[0].__slots__[4:]))
    for each in OBJECTS[0], bare:
        twins = [Example(replace(each, id=name), Facets.of(name)) for name in ("relevant", "irrelevant")]
        assert np.isfinite(scores(ranker, examples_of(twins[:1], twins[1:]))).all()


def test_an_extra_block_tells_apart_what_descriptors_cannot():
    vectors = np.where(ROWS[:, None] % 2 == np.arange(2), 0.7, 0)
    vectors[20] = np.nan
    block = as_block(vectors)
    examples, extra = (
        judged([0, 10], [5, 15]),
        svm.Extra("parity", 1, block[np.array([0, 5, 10, 15])], block.__getitem__),
    )
    found = svm.score(COLUMNS, svm.train(examples, extra), ROWS, extra)
    assert found[30::10].min() > taught.BOUNDARY > found[5::10].max()
    assert found[30::10].min() > found[20] > found[5::10].max()


def test_a_prior_order_moves_all_but_the_marked():
    level = taught.Taught(np.array([0]), np.array([3]), lambda rows: np.full(len(rows), 0.6, np.float32))
    mixed = taught.with_prior(level, lambda rows: rows.astype(np.float32) / 3, 0.5)
    assert np.argsort(-mixed.scores(np.arange(4))).tolist() == [0, 2, 1, 3]


def on_a_line(positives, negatives=()):
    places = np.array([*positives, *negatives], float)
    mixture = smallest_mixture(
        lambda w: np.abs((w @ places[: len(positives)])[:, None] - places), len(positives)
    )
    return mixture, np.abs((mixture.weights @ positives)[:, None] - places) / mixture.deviations[:, None]


@pytest.mark.parametrize(
    ("positives", "negatives", "components"),
    [
        ([0], [], 1),
        ([0, 0], [], 1),
        ([0, 0.5, 1], [], 1),
        ([0, 0.4], [1.6], 1),
        ([0, 0.3, 6], [], 2),
        ([0, 2], [], 1),
        ([0, 2.4], [1.2], 2),
        ([0, 0.2, 6, 6.2, 12, 12.2], [3], 3),
    ],
)
def test_the_smallest_mixture_holds_positives_within_one_and_negatives_beyond_two(
    positives, negatives, components
):
    mixture, deviations = on_a_line(positives, negatives)
    assert len(mixture.deviations) == components
    assert (deviations.min(axis=0)[: len(positives)] <= 1.001).all()
    assert (deviations.min(axis=0)[len(positives) :] >= 1.999).all()


def test_the_more_components_the_more_a_new_one_must_mend():
    stretched = [0, 0, 0, 3, 3, 3]
    assert len(on_a_line(stretched)[0].deviations) == 2
    assert len(on_a_line([*stretched, *[20, 40, 60, 80] * 3])[0].deviations) == 5


def test_the_dominant_color_distance_is_the_quadratic_form():
    shares = [((20, (25, 3, 3)), (10, (8, 8, 8))), ((15, (24, 4, 3)), (15, (3, 3, 25)))]
    colors = [DominantColor(tuple(ColorShare(*value) for value in each)) for each in shares]
    columns = feature_columns([replace(OBJECTS[0], dominant_color=each) for each in colors])
    places = palettes.luv()[:, columns["palette"][:, :2].ravel()].T
    alike = (1 - np.linalg.norm(places[:, None] - places, axis=2) / 20).clip(0)
    signed, color, first = np.array([20.5 / 31, 10.5 / 31, -0.5, -0.5]), FACETS["color"], np.array([[1.0]])
    expected = [0, (signed @ alike @ signed) ** 0.5 / color.spread]
    assert alike[0, 2] > 0
    assert np.allclose(color.distances(color.means(columns, first), columns)[0], expected, atol=2e-3)
    assert np.allclose(color.measure(columns)(first)[0], expected, atol=2e-3)


def test_among_many_marks_a_positive_that_lies_among_negatives_is_doubted():
    cars, others = np.flatnonzero(SORT == "red round")[:12], np.flatnonzero(SORT != "red round")[:61]
    slip, examples = others[0], judged([*cars, others[0]], others[1:])
    found = scores(svm, examples)
    assert found[slip] < taught.BOUNDARY < found[SORT == "red round"].min()


@pytest.mark.parametrize("name", FACETS)
def test_a_facets_quick_measure_is_its_distance(name):
    facet, columns = FACETS[name], feature_columns(OBJECTS[:20])
    weights = np.random.default_rng(0).dirichlet(np.ones(8), 3)
    expected = facet.distances(facet.means(columns, weights), columns)
    assert np.allclose(facet.measure(columns)(weights), expected, atol=0.04)
