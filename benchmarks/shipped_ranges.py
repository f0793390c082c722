"""Fit the ranges that ship with the package, on real footage: `python -m benchmarks.shipped_ranges`.

Run it after a change to extraction or to `ontology.measures`.
"""

import tempfile

import msgspec

from benchmarks.figures import shared
from mpeg7engine import Library
from mpeg7engine.ontology.ranges import SHIPPED_FILE

FOOTAGE = ("moving-camera", "fixed-camera", "shots", "clips")


def ship(library: Library) -> None:
    if kept := library.fit_ontology():
        raise SystemExit(f"Too few objects have {', '.join(kept)}; nothing was written.")
    fits = b",\n  ".join(
        msgspec.json.format(msgspec.json.encode(fit), indent=0) for fit in library._ranges().fits
    )
    SHIPPED_FILE.write_bytes(b'{"fits": [\n  ' + fits + b"\n]}\n")
    print(f"Wrote {SHIPPED_FILE}, fitted on {library.counts()['objects']:,} objects.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        library.index([shared("data", name) for name in FOOTAGE])
        ship(library)


if __name__ == "__main__":
    main()
