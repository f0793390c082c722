"""Visual descriptors as XML text."""

from collections.abc import Iterable

from mpeg7engine import model


def _list(name: str, values: Iterable[int] | None) -> str:
    return "" if values is None else f"<{name}>{' '.join(map(str, values))}</{name}>"


def descriptor(kind: str, content: str, attributes: str = "") -> str:
    return f'<VisualDescriptor xsi:type="{kind}Type"{attributes}>{content}</VisualDescriptor>\n'


def motion_activity(value: model.MotionActivity) -> str:
    content = f"<Intensity>{value.intensity}</Intensity>"
    if value.direction is not None:
        content += f"<DominantDirection>{value.direction}</DominantDirection>"
    if value.runs is not None:
        content += (
            '<SpatialDistributionParams numOfShortRuns="{}" numOfMediumRuns="{}" numOfLongRuns="{}"/>'
        ).format(*value.runs)
    return descriptor("MotionActivity", content + _list("TemporalParams", value.temporal))


def _dominant_color(value: model.DominantColor) -> str:
    space, components = ("Monochrome", "Y") if value.monochrome else ("RGB", "RGB")
    bins = "".join(
        f"<Component>{name}</Component><NumOfBins>{count}</NumOfBins>"
        for name, count in zip(components, value.bins, strict=False)
    )
    colors = "".join(
        f"<Value><Percentage>{color.percentage}</Percentage>"
        f"{_list('Index', color.index)}{_list('ColorVariance', color.variance)}</Value>"
        for color in value.values
    )
    return descriptor(
        "DominantColor",
        f'<ColorSpace type="{space}"/><ColorQuantization>{bins}</ColorQuantization>'
        f"<SpatialCoherency>{value.coherency}</SpatialCoherency>{colors}",
    )


def _scalable_color(value: model.ScalableColor) -> str:
    sizes = f' numOfCoeff="{len(value.coefficients)}" numOfBitplanesDiscarded="{value.discarded}"'
    content = _list("Coeff", value.coefficients)
    if value.aggregation is None:
        return descriptor("ScalableColor", content, sizes)
    content = f"<ScalableColor{sizes}>{content}</ScalableColor>"
    return descriptor("GoFGoPColor", content, f' aggregation="{value.aggregation}"')


def _color_layout(value: model.ColorLayout) -> str:
    channels = {"Y": value.y, "Cb": value.cb, "Cr": value.cr}
    first = "".join(_list(f"{name}DCCoeff", each[:1]) for name, each in channels.items())
    rest = "".join(_list(f"{name}ACCoeff{len(each) - 1}", each[1:]) for name, each in channels.items())
    return descriptor("ColorLayout", first + rest)


def _contour_shape(value: model.ContourShape) -> str:
    return descriptor(
        "ContourShape",
        _list("GlobalCurvature", (value.circularity, value.eccentricity))
        + _list("PrototypeCurvature", value.prototype)
        + f"<HighestPeakY>{value.highest_peak}</HighestPeakY>"
        + "".join(f'<Peak peakX="{x}" peakY="{y}"/>' for x, y in value.peaks),
    )


def _homogeneous_texture(value: model.HomogeneousTexture) -> str:
    return descriptor(
        "HomogeneousTexture",
        f"<Average>{value.average}</Average><StandardDeviation>{value.deviation}</StandardDeviation>"
        + _list("Energy", value.energy)
        + _list("EnergyDeviation", value.energy_deviation),
    )


def _texture_browsing(value: model.TextureBrowsing) -> str:
    pairs = "".join(f"<Direction>{way}</Direction><Scale>{scale}</Scale>" for way, scale in value.components)
    return descriptor("TextureBrowsing", f"<Regularity>{value.regularity}</Regularity>{pairs}")


def appearance(described: model.VideoObject) -> str:
    """The object's descriptors of colour, shape and texture."""
    written = []
    if described.dominant_color:
        written.append(_dominant_color(described.dominant_color))
    if described.scalable_color:
        written.append(_scalable_color(described.scalable_color))
    if described.color_layout:
        written.append(_color_layout(described.color_layout))
    if described.contour_shape:
        written.append(_contour_shape(described.contour_shape))
    if described.region_shape:
        written.append(descriptor("RegionShape", _list("MagnitudeOfART", described.region_shape.magnitudes)))
    if described.homogeneous_texture:
        written.append(_homogeneous_texture(described.homogeneous_texture))
    if described.texture_browsing:
        written.append(_texture_browsing(described.texture_browsing))
    if described.edge_histogram:
        written.append(descriptor("EdgeHistogram", _list("BinCounts", described.edge_histogram.bins)))
    return "".join(written)
