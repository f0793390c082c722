"""Our values beside those of a port of the ISO reference software."""

import json

import numpy as np
import pytest

from benchmarks.descriptors import EXTRACTORS, cases, color_distance
from mpeg7engine.extract.describe import describe_still
from mpeg7engine.extract.descriptors import haar


@pytest.fixture(scope="module")
def compared(shared):
    """For a descriptor's name: (ours, the reference's) by image and mask."""
    recorded = list(cases(shared / "mpeg7" / "vectors"))

    def compare(name, port="mpeg7fex"):
        found = {
            (case["image"], case["mask"]): (EXTRACTORS[name](picture, mask), case[port][name])
            for picture, mask, case in recorded
            if name in case[port]
        }
        assert len(found) >= 6
        return found

    return compare


def test_scalable_color_is_equal(compared):
    for case, (ours, theirs) in compared("ScalableColor").items():
        assert list(ours.coefficients) == theirs["Coeff"], case


def test_homogeneous_texture_is_equal(compared):
    for case, (ours, theirs) in compared("HomogeneousTexture").items():
        assert (ours.average, ours.deviation) == (theirs["Average"], theirs["StandardDeviation"]), case
        assert list(ours.energy) == theirs["Energy"], case
        assert list(ours.energy_deviation) == theirs["EnergyDeviation"], case


def test_edge_histogram_is_equal(compared):
    for case, (ours, theirs) in compared("EdgeHistogram").items():
        assert list(ours.bins) == theirs["BinCounts"], case


def test_color_layout_is_within_a_step(compared):
    for case, (ours, theirs) in compared("ColorLayout").items():
        expected = theirs["Y"][:6] + theirs["Cb"][:3] + theirs["Cr"][:3]
        assert ours.y + ours.cb + ours.cr == pytest.approx(expected, abs=1), case


def test_contour_shape_is_within_a_step(compared):
    for case, (ours, theirs) in compared("ContourShape").items():
        assert (ours.circularity, ours.eccentricity) == pytest.approx(theirs["GlobalCurvature"], abs=1), case
        assert (ours.prototype or ()) == pytest.approx(theirs.get("PrototypeCurvature", ()), abs=1), case
        assert ours.highest_peak == pytest.approx(theirs["HighestPeakY"], abs=1), case


def test_contour_peaks_run_the_same_way_round(compared):
    ours, theirs = compared("ContourShape")[None, "mask_horse.png"]
    assert sorted(x for x, _ in ours.peaks) == pytest.approx(sorted(x for x, _ in theirs["Peak"]), abs=1)
    assert np.array(ours.peaks[:2]) == pytest.approx(np.array(theirs["Peak"][:2]), abs=1)


def test_dominant_color_is_close(compared):
    found = compared("DominantColor")
    distances = [color_distance(ours, theirs) for ours, theirs in found.values()]
    assert max(distances) < 0.25
    assert np.mean(distances) < 0.05
    assert color_distance(found["astronaut.png", None][0], found["coffee.png", None][1]) > 0.4
    for case, (ours, theirs) in found.items():
        assert ours.coherency == pytest.approx(theirs["SpatialCoherency"], abs=2), case


def test_dominant_shares_are_of_the_region_and_not_of_the_frame(compared):
    ours, _ = compared("DominantColor")["solid_red.png", "mask_disc.png"]
    assert [(each.percentage, each.index) for each in ours.values] == [(31, (25, 3, 3))]


@pytest.mark.parametrize("image", ["brick.png", "stripes_horizontal_p16.png", "stripes_k30_p8.png"])
def test_texture_browsing_finds_the_same_direction(compared, image):
    ours, theirs = compared("TextureBrowsing", "libmpeg7")[image, None]
    assert ours.components[0][0] == theirs["Direction"][0].replace(" degree", "Degree")


def test_an_indexed_still_has_the_reference_values(shared):
    for picture, mask, case in cases(shared / "mpeg7" / "vectors"):
        if picture is not None:
            (found,) = describe_still("v", np.dstack([picture, mask])).shot.objects
            theirs = case["mpeg7fex"]
            assert list(found.scalable_color.coefficients) == theirs["ScalableColor"]["Coeff"], case["image"]
            assert list(found.homogeneous_texture.energy) == theirs["HomogeneousTexture"]["Energy"], case[
                "image"
            ]


def test_the_haar_transform_follows_the_reference_tables(shared):
    tables = json.loads((shared / "mpeg7" / "tables.json").read_text())["scalable_color"]
    for levels in np.random.default_rng(0).integers(0, 16, (20, 256)) ** 3 // 225:
        slots = levels.copy()
        for i, j in tables["butterflies"]:
            slots[i], slots[j] = slots[i] + slots[j], slots[j] - slots[i]
        limit = np.array(tables["max_abs"])
        expected = np.clip(slots[tables["output_order"]] - tables["offset"], -limit, limit)
        assert haar.coefficients(levels) == tuple(expected)
