from dataclasses import fields, replace
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mpeg7engine.model import ColorShare, DominantColor, EdgeHistogram, ScalableColor, VideoObject
from mpeg7engine.rank.blocks import BLOCKS
from mpeg7engine.rank.features import COLUMNS, feature_columns, points_of
from mpeg7engine.rank.points import TOTAL_WEIGHT, UNIT, as_block, probes, side_by_side, squared_distances
from tests.rank.plain import plain_squares
from tests.rank.things import SORTS, thing

OPTIONAL = [each.name for each in fields(VideoObject) if each.default is None]
partly_described = st.builds(
    lambda sort, seed, kind, lacking: thing(sort, seed, kind=kind, **dict.fromkeys(lacking)),
    st.sampled_from(list(SORTS)),
    st.integers(0, 99),
    st.sampled_from(["moving", "background", "picture"]),
    st.sets(st.sampled_from(OPTIONAL)),
)


def test_no_objects_give_the_same_columns_empty():
    none, one = feature_columns([]), feature_columns([thing("red round", 0)])
    assert tuple(none) == COLUMNS
    for name in COLUMNS:
        assert (none[name].dtype, none[name].shape) == (one[name].dtype, (0, *one[name].shape[1:]))


@given(st.lists(partly_described, min_size=1, max_size=5))
def test_a_row_does_not_depend_on_its_batch(objects):
    together, alone = feature_columns(objects), feature_columns(objects[-1:])
    for name in COLUMNS:
        assert np.array_equal(together[name][-1:], alone[name])


@given(st.lists(partly_described, min_size=1, max_size=5))
def test_one_matrix_product_gives_the_distances_whatever_is_unknown(objects):
    points, weights = points_of(feature_columns(objects)), np.arange(len(BLOCKS))
    squares = squared_distances(probes(points, weights), points)
    assert np.allclose(squares / (UNIT * weights.sum()), plain_squares(points, points, weights))


def test_distances_are_exact_even_between_opposite_outliers():
    outlier = np.random.default_rng(0).normal(0, 100, (1, 768))
    points = side_by_side(*[as_block(np.vstack([outlier, -outlier]))] * 8)
    weights = np.full(8, TOTAL_WEIGHT // 8 + 1)
    exact = weights[0] * np.square(2 * points.values[0].astype(np.int64)).sum()
    assert squared_distances(probes(points, weights), points).tolist() == [[0, exact], [exact, 0]]
    assert exact < 2**24


def test_speed_is_for_moving_objects_and_position_for_background():
    objects = [thing("red round", 0, kind=kind) for kind in ("moving", "background", "picture")]
    known = dict(zip(BLOCKS, points_of(feature_columns(objects)).known.T.tolist(), strict=True))
    assert (known["speed"], known["position"]) == ([True, False, False], [False, True, False])


def test_an_object_with_no_descriptor_is_unknown_in_every_block():
    bare = feature_columns([VideoObject("", "moving", Fraction(0), Fraction(1))])
    assert not points_of(bare).known.any()
    assert not bare["gabor"].any() and not bare["palette_weights"].any()


def test_other_tools_quantisations_give_much_the_same_features():
    own = thing("red round", 0, dominant_color=DominantColor((ColorShare(31, (25, 3, 3)),)))
    foreign = replace(
        own,
        dominant_color=DominantColor((ColorShare(31, (203, 27, 30)),), bins=(256, 256, 256)),
        scalable_color=ScalableColor(own.scalable_color.coefficients[:64]),
    )
    columns = feature_columns([own, foreign, thing("white round", 0)])
    colors = points_of(columns).blocks(0, 1)
    _, to_foreign, to_white = squared_distances(probes(colors[:1], np.ones(1, int)), colors)[0]
    assert np.array_equal(columns["palette"][0], columns["palette"][1])
    assert to_foreign < to_white / 2


def test_mirrored_edges_are_the_same_edges():
    own = thing("green rough", 0)
    mirrored = np.reshape(own.edge_histogram.bins, (4, 4, 5))[:, ::-1][..., [0, 1, 3, 2, 4]]
    other = replace(own, edge_histogram=EdgeHistogram(tuple(mirrored.ravel().tolist())))
    assert np.array_equal(*feature_columns([own, other])["features"])
