"""Every command and `Library` method that works on part of a library, at three sizes of library."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.archives import SIZES, scratch_archive
from benchmarks.figures import MPEG7, Figure, by_size, command, seconds, shared
from mpeg7engine import Library

QUERY = "RedCar before Cheetah, left of"
ROUNDS = 3

Step = tuple[str, Callable[[], object]]

_turns = count()


def run() -> Iterator[Figure]:
    times: dict[str, list[float]] = defaultdict(list)
    for size in SIZES:
        with scratch_archive(size) as folder, Library(folder) as library, TemporaryDirectory() as out:
            for steps in (methods, commands):
                rounds: dict[str, list[float]] = defaultdict(list)
                for turn in range(ROUNDS):
                    for name, work in steps(library, Path(out, f"{steps.__name__}{turn}")):
                        rounds[name].append(seconds(work))
                for name, each in rounds.items():
                    times[name].append(1000 * sorted(each)[ROUNDS // 2])
    for name, each in times.items():
        yield by_size(name, dict(zip(SIZES, each, strict=True)), "ms")


def _clip() -> Path:
    return min(shared("data", "moving-camera").glob("*.mp4"))


def _fresh_marks(library: Library) -> list[str]:
    """Other objects each time, so that no ranker is found in the cache."""
    first = next(_turns)
    return [each.id for each in library.objects(window=slice(first, first + 15 * 97, 97))]


def methods(library: Library, scratch: Path) -> Iterator[Step]:
    """In an order that leaves the library's videos as they were."""

    def call(method: str, *arguments: object, **options: object) -> Step:
        return f"`{method}`", partial(getattr(library, method), *arguments, **options)

    scratch.mkdir()
    yield "`Library` and `close`", lambda: Library(library.path).close()
    yield call("index", _clip(), preset="fast", jobs=1)
    yield "`query` just after `index`", lambda: list(library.query(QUERY, 20))
    shot, first, marks = library.shots(_clip())[0].id, library.objects(_clip())[0].id, _fresh_marks(library)
    hits = library.query(f'any where video: "*/{_clip().name}"')
    yield "`query`, 20 hits", lambda: list(library.query(QUERY, 20))
    yield "`query` with `explain`", lambda: library.query(QUERY, 20, explain=True).explanation
    yield "`query` by example", lambda: list(library.query(f"like {marks[0]}", 20))
    yield from (call(each) for each in ("counts", "videos", "keywords", "ontology"))
    yield from (call(each) for each in ("ontology_svg", "ontology_turtle"))
    yield from (call(each, _clip()) for each in ("shots", "objects"))
    yield from (call(each, first) for each in ("show", "description", "object_pictures"))
    yield call("keyframe", shot)
    yield call("complete", "RedCar be")
    yield call("masks", _clip(), scratch / "masks")
    yield call("contact_sheet", hits, scratch / "sheet.png")
    yield call("cut_clips", hits, scratch / "clips")
    yield "`documents`, one shot", lambda: [list(each) for _, each in library.documents(shots=[shot])]
    yield "`export`, one shot", partial(library.export, scratch / "export", shots=[shot])
    yield call("define", "Mover", "moving")
    yield "`page`, the first", partial(library.page, "Mover")
    yield call("feedback", "Mover", marks[:5], marks[5:])
    yield "`query` just after `feedback`", lambda: list(library.query("Mover", 20))
    yield "`page`, a later one", partial(library.page, "Mover")
    yield from (call(each) for each in ("judgements", "contested"))
    yield from (call(each, scratch / "taught.ttl") for each in ("export_knowledge", "import_knowledge"))
    yield call("rename_keyword", "Mover", "Goer")
    yield call("delete_keyword", "Goer", with_judgements=True)
    yield call("start_search", "cars", marks[:4])
    yield call("add_examples", "cars", first, marks[5:8])
    yield "`search_results`, 20 hits", lambda: list(library.search_results("cars", 20))
    yield from (call(each, "cars", first) for each in ("example_thumbnail", "save_objects", "unsave_objects"))
    yield call("follow_thread", "cars", library.search("cars").threads[0].number)
    yield call("return_to_checkpoint", "cars")
    yield call("remove_examples", "cars", first)
    yield call("searches")
    yield from (call(each, "cars") for each in ("search", "delete_search"))
    yield call("remove", _clip())
    yield call("import_documents", scratch / "export")
    library.remove(_clip())
    yield call("index_with_shots", _clip(), scratch / "export", preset="fast", jobs=1)
    library.remove(_clip())


def commands(library: Library, scratch: Path) -> Iterator[Step]:
    def mpeg7(name: str, *arguments: object) -> Step:
        return f"`mpeg7 {name}`", partial(
            command, MPEG7, "--library", library.path, *name.split(), *arguments
        )

    scratch.mkdir()
    yield mpeg7("index", _clip(), "--preset", "fast")
    shot, first, marks = library.shots(_clip())[0].id, library.objects(_clip())[0].id, _fresh_marks(library)
    yield mpeg7("query", QUERY)
    yield from map(mpeg7, ("list videos", "list keywords", "ontology"))
    yield mpeg7("list objects --video", _clip())
    yield mpeg7("show", first)
    yield mpeg7("masks", _clip(), scratch / "masks")
    yield mpeg7("export --shot", shot, scratch / "export")
    yield mpeg7("validate", scratch / "export")
    yield mpeg7("define", "Mover", "moving")
    yield mpeg7("feedback", "Mover", "--relevant", ",".join(marks[:5]), "--irrelevant", ",".join(marks[5:]))
    yield mpeg7("page", "Mover")
    yield from map(mpeg7, ("list judgements", "knowledge contested"))
    yield from (mpeg7(f"knowledge {each}", scratch / "taught.ttl") for each in ("export", "import"))
    yield mpeg7("keyword rename", "Mover", "Goer")
    yield mpeg7("keyword delete", "Goer", "--yes")
    yield mpeg7("search start", "cars", *marks[:4])
    yield from (mpeg7(f"search {each}", "cars", first) for each in ("add", "save", "unsave", "remove"))
    yield mpeg7("search follow", "cars", library.search("cars").threads[0].number)
    yield mpeg7("search list")
    yield from (mpeg7(f"search {each}", "cars") for each in ("results", "back", "show", "delete"))
    yield mpeg7("remove", _clip())
    yield mpeg7("import", scratch / "export")
    library.remove(_clip())
