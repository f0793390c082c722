from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpeg7engine.ontology.cmeans import best_partition
from mpeg7engine.ontology.fitting import TooFewObjectsError, fit_descriptor, fit_ranges
from mpeg7engine.ontology.fuzzy import HOLDS, curve_of, holds, membership
from mpeg7engine.ontology.measures import STANDING, column_of
from mpeg7engine.ontology.ranges import CLUSTERS, Ranges, shipped_ranges
from mpeg7engine.ontology.rdf import ontology_turtle, read_ranges
from mpeg7engine.ontology.words import DESCRIPTORS, FUZZY, HEDGES

COUNT = 3000
ROWS = np.arange(COUNT)


@cache
def collection():
    random = np.random.default_rng(0)
    columns = {
        "size": random.lognormal(-4, 1.2, COUNT),
        "shape": 1 + random.exponential(1, COUNT),
        "texture": random.normal(140, 30, COUNT),
        "x": random.beta(2, 2, COUNT),
        "y": random.beta(3, 2, COUNT),
        **{name: random.lognormal(-2, 1, COUNT) for name in ("speed", "x_speed", "y_speed")},
    }
    return {name: column.astype(np.float32) for name, column in columns.items()}


def fitted_to(name, values):
    fit = fit_descriptor(name, np.asarray(values, np.float32))
    return Ranges(tuple(fit if old.descriptor == name else old for old in shipped_ranges().fits))


def holding(ranges, name, values):
    columns = {column_of(name): np.asarray(values, np.float32)}
    return np.array([holds(ranges, columns, None, name, word) for word in DESCRIPTORS[name].words])


@pytest.mark.parametrize("clusters", CLUSTERS)
def test_every_word_and_hedge_works_at_every_number_of_clusters(clusters):
    columns = collection()
    ranges = fit_ranges(columns, ROWS, shipped_ranges(), range(clusters, clusters + 1))
    for name in FUZZY:
        assert len(ranges[name].centres) == clusters
        for word in DESCRIPTORS[name].words:
            very, plain, slightly = (
                holds(ranges, columns, None, name, word, h) for h in ("very", None, "slightly")
            )
            assert 0.12 < plain.mean() < 0.75, (name, word)
            assert 0.01 < very.mean() < plain.mean() < slightly.mean()
            assert (very <= plain).all() and (plain <= slightly).all()
        low, middle, high = holding(ranges, name, columns[column_of(name)])
        assert (low | middle | high).all()
        assert (low & middle).any() and (middle & high).any() and not (low & high).any()


@pytest.mark.parametrize("groups", CLUSTERS)
def test_entropy_finds_how_many_groups_there_are(groups):
    values = np.repeat(np.arange(groups), 60) + np.random.default_rng(0).normal(0, 0.03, 60 * groups)
    found = best_partition(values, CLUSTERS, len(values))
    np.testing.assert_allclose(found.centres, np.arange(groups), atol=0.02)


def test_three_clear_groups_get_a_word_each():
    values = np.repeat([0.02, 0.2, 2], 100) * np.random.default_rng(0).uniform(0.9, 1.1, 300)
    assert (holding(fitted_to("speed", values), "speed", values) == np.repeat(np.eye(3), 100, axis=1)).all()


HARD = {
    "long tail": lambda random: random.pareto(0.7, COUNT).clip(0, 1e8),
    "outliers": lambda random: np.r_[random.uniform(0.1, 0.2, COUNT), random.uniform(1e4, 1e6, 150)],
    "two far groups": lambda random: np.r_[random.normal(0.01, 0.001, 900), random.normal(5, 0.1, 100)],
    "half are zero": lambda random: np.r_[np.zeros(COUNT), random.exponential(0.1, COUNT)],
    "quantised": lambda random: 1.07 + random.geometric(0.3, COUNT) * 9 / 64,
    "four values": lambda random: random.choice([0.0, 0.1, 0.2, 0.9], COUNT),
}


@pytest.mark.parametrize("name", ["speed", "texture", "shape"])
@pytest.mark.parametrize("kind", HARD)
def test_skew_and_outliers_leave_no_word_nearly_empty_or_universal(name, kind):
    values = HARD[kind](np.random.default_rng(0))
    shares = holding(fitted_to(name, values), name, values).mean(axis=1)
    assert shares.min() > 0.1 and shares.max() < 0.8


def test_left_stays_left_in_a_collection_that_keeps_to_the_right():
    ranges = fitted_to("x position", np.random.default_rng(0).uniform(0.7, 0.95, COUNT))
    assert (holding(ranges, "x position", [0.25, 0.5, 0.75]) == np.eye(3)).all()


def test_twice_as_long_as_wide_stays_oblong_among_longer_things():
    ranges = fitted_to("shape", 1 + np.random.default_rng(0).exponential(2, COUNT))
    assert holding(ranges, "shape", [1.1, 1.65, 2.0]).diagonal().all()


def test_a_fit_ignores_the_order_of_rows_unknown_values_and_background():
    speeds = collection()["speed"]
    padded = np.r_[speeds, np.full(500, np.nan), np.full(9000, STANDING)].astype(np.float32)
    assert fit_descriptor("speed", np.random.default_rng(1).permutation(padded)) == fit_descriptor(
        "speed", speeds
    )


def test_a_descriptor_that_few_objects_have_keeps_its_ranges():
    ranges = fit_ranges(collection() | {"speed": np.full(COUNT, np.nan)}, ROWS, shipped_ranges())
    assert set(FUZZY) - set(ranges.differences(shipped_ranges())) == {"speed"}


def test_too_few_objects_are_refused():
    with pytest.raises(TooFewObjectsError, match=r"at least 20 .* has 5 in all"):
        fit_ranges(collection(), ROWS[:5], shipped_ranges())


@settings(max_examples=20)
@given(st.sampled_from(FUZZY), st.lists(st.floats(0, 1000, width=32), min_size=3, max_size=30, unique=True))
def test_any_fit_is_usable_and_survives_rdf_exactly(name, values):
    ranges = fitted_to(name, np.repeat(values, 7))
    assert read_ranges(ontology_turtle(ranges).encode()) == ranges
    assert holding(ranges, name, values).any(axis=0).all()


@pytest.mark.parametrize("name", DESCRIPTORS)
def test_holds_is_exactly_a_membership_of_holds_or_more(name):
    for word in DESCRIPTORS[name].words:
        for hedge in (None, *HEDGES) if DESCRIPTORS[name].fuzzy else (None,):
            curve = curve_of(shipped_ranges(), name, word, hedge)
            bends = np.float32(curve.values)
            values = np.r_[bends, np.nextafter(bends, -1e9), np.nextafter(bends, 1e9), bends * 1.1, np.nan]
            asked = (shipped_ranges(), {curve.column: values.astype(np.float32)}, None, name, word, hedge)
            assert ((membership(*asked) >= HOLDS) == holds(*asked)).all()
            expected = np.interp(values, curve.values, curve.memberships)
            np.testing.assert_allclose(membership(*asked), expected, atol=1e-4)


def test_slightly_fast_ranks_the_fringe_first_and_fast_the_fastest():
    knots = shipped_ranges()["speed"].knots
    columns = {"speed": np.float32(knots[4:])}
    assert membership(shipped_ranges(), columns, None, "speed", "fast").argmax() == 2
    assert membership(shipped_ranges(), columns, None, "speed", "fast", "slightly").argmax() == 0


def test_knots_that_do_not_rise_are_refused():
    with pytest.raises(ValueError, match="rising knots"):
        replace(shipped_ranges()["size"], knots=(1.0,) * 7)
