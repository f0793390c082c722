import numpy as np
import pytest

from mpeg7engine.model import ColorShare, DominantColor
from mpeg7engine.ontology.colors import name_colors
from mpeg7engine.ontology.fuzzy import holds, membership, unknown
from mpeg7engine.ontology.ranges import shipped_ranges
from mpeg7engine.ontology.words import COLORS
from tests.made import thing
from tests.ontology.described import columns_of, words

SEEN = {
    "black": [(0, 0, 0), (28, 30, 38), (40, 36, 34)],
    "white": [(255, 255, 255), (236, 230, 218), (214, 220, 232)],
    "gray": [(128, 128, 128), (150, 146, 138), (92, 98, 110)],  # a road in the sun, and in the shade
    "red": [(255, 0, 0), (200, 40, 48), (110, 18, 24), (235, 70, 60)],
    "orange": [(255, 140, 0), (226, 110, 30)],
    "yellow": [(255, 255, 0), (240, 205, 40), (190, 175, 40)],
    "green": [(0, 255, 0), (110, 150, 60), (36, 62, 32), (128, 136, 72)],  # grass, also shaded and dry
    "blue": [(0, 0, 255), (135, 190, 235), (24, 36, 88), (50, 110, 140)],  # sky, navy and sea
    "purple": [(128, 0, 128), (120, 70, 180)],
    "pink": [(255, 180, 200), (255, 105, 180), (235, 185, 165)],  # the last is light skin
    "brown": [(139, 69, 19), (194, 170, 130), (70, 48, 34), (150, 104, 76)],  # sand, fur and dark skin
}


def colors(described):
    return words(described) & set(COLORS)


def mixed(*parts):
    shares = (ColorShare(int(31.9999 * share), tuple(c // 8 for c in rgb)) for rgb, share in parts)
    return thing(dominant_color=DominantColor(tuple(shares)))


@pytest.mark.parametrize(("name", "rgb"), [(name, rgb) for name, seen in SEEN.items() for rgb in seen])
def test_everyday_colours_have_their_everyday_names(name, rgb):
    assert COLORS[name_colors(np.array([rgb]) / 255).argmax()] == name
    assert name in colors(thing(rgb))


@pytest.mark.parametrize("name", ["red", "green", "blue"])
@pytest.mark.parametrize("light", [1, 0.7, 0.45])
def test_shade_keeps_a_colours_name(name, light):
    assert colors(thing(tuple(int(c * light) for c in SEEN[name][1]))) == {name}


def test_the_names_share_out_every_colour():
    named = name_colors(np.indices((18, 18, 18)).reshape(3, -1).T / 17)
    assert named.min() >= 0
    np.testing.assert_allclose(named.sum(axis=1), 1)


def test_a_car_that_is_mostly_glass_and_tyres_is_red_but_a_tail_light_is_not_enough():
    assert colors(mixed(((190, 20, 30), 0.3), ((20, 20, 24), 0.45), ((130, 130, 130), 0.25))) == {
        "red",
        "black",
    }
    assert colors(mixed(((190, 20, 30), 0.1), ((130, 130, 130), 0.9))) == {"gray"}


def test_an_imported_colour_is_read_in_its_own_bins():
    assert colors(thing(dominant_color=DominantColor((ColorShare(31, (20, 30, 220)),), bins=(256,) * 3))) == {
        "blue"
    }


def test_monochrome_footage_has_no_colour_not_even_gray():
    columns = columns_of(thing(dominant_color=DominantColor((ColorShare(31, (16,) * 3),), monochrome=True)))
    assert unknown(columns, None, "color").all()
    assert not holds(shipped_ranges(), columns, None, "color", "gray").any()
    assert np.isnan(membership(shipped_ranges(), columns, None, "color", "gray")).all()
