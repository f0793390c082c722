"""Where takes begin."""

from collections.abc import Iterable, Iterator

from mpeg7engine.extract.decode.samples import Sample

CONTEXT = 3.0  # seconds either side of a frame that decide whether a take begins there


def marked(samples: Iterable[Sample]) -> Iterator[tuple[Sample, bool]]:
    before = 255.0
    for sample in samples:
        yield sample, sample.change > 25 and sample.change > 3 * before
        before = sample.change
