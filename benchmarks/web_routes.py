"""Every HTTP route on libraries of 10,000, 100,000 and 1,000,000 objects, with 3,000 judgements."""

import io
import itertools
from collections.abc import Callable, Iterator
from functools import partial

from PIL import Image

from benchmarks.archives import SIZES, scratch_archive
from benchmarks.figures import Figure, seconds, shared
from benchmarks.web import Client, served
from mpeg7engine import Library

REPEATS = 5
USERS, JUDGED = 20, 150  # each user judges this many objects, of which the next user judges half
LARGEST_GRAPH = 100_000  # objects; building the graph for SPARQL is measured in `sparql`


def taught(library: Library) -> None:
    """The archives have no pictures or media, so one real video is added."""
    library.index([shared("data", "shots", "bikes.mp4")])
    library.define("Taught", "moving")
    objects = [each for each in library.objects(window=slice(8000)) if each.kind == "moving"]
    for number in range(USERS):
        own = objects[number * JUDGED // 2 :][:JUDGED]
        relevant = [each for each in own if "white" in each.words]
        library.feedback("Taught", relevant, [each for each in own if each not in relevant], f"user{number}")


def routes(client: Client, size: int) -> dict[str, Callable[[], object]]:
    def call(route: str, body: object = None, **parameters: object) -> Callable[[], object]:
        return partial(client.fetch, route, body, **parameters)

    real = client.ask("GET /api/shots", named="bikes", offset=1)["cards"][0]
    shot, thing = real["shot"], real["objects"][0]["id"]
    video = client.ask("GET /api/videos", named="bikes")[0]["id"]
    found = [hit["objects"][0]["id"] for hit in client.ask("GET /api/query", q="moving", limit=600)]
    fresh, count = iter(found[30:]), itertools.count()
    client.fetch("POST /api/searches", {"name": "s"})
    client.fetch("POST /api/search/examples", {"relevant": found[:5], "irrelevant": found[5:30]}, name="s")
    client.fetch("POST /api/search/saved", {"objects": [thing, *found[:30]]}, name="s")
    client.fetch("POST /api/searches", {"name": "real"})
    client.fetch("POST /api/search/saved", {"objects": [thing]}, name="real")

    def picture() -> bytes:
        written = io.BytesIO()
        Image.effect_mandelbrot((640, 480), (-2, -1, 1 + next(count) / 9, 1), 50).save(written, "JPEG")
        return written.getvalue()

    def judged() -> None:
        client.fetch("POST /api/keywords/Taught/feedback", {"irrelevant": [next(fresh) for _ in range(15)]})

    def added() -> None:
        client.fetch("POST /api/search/examples", {"relevant": [next(fresh)]}, name="s")

    def then(change: Callable[[], None], route: str, **parameters: object) -> Callable[[], object]:
        return lambda: (change(), client.fetch(route, **parameters))

    def made_and_deleted() -> None:
        client.fetch("PUT /api/keywords/Passing", {"description": "red, fast"})
        client.fetch("DELETE /api/keywords/Passing")

    def started_and_deleted() -> None:
        client.fetch("POST /api/searches", {"name": "t", "among": "moving"})
        client.fetch("PUT /api/search/name", {"name": "u"}, name="t")
        client.fetch("DELETE /api/search", name="u")

    def removed(kind: str, body: dict[str, list[str]]) -> None:
        client.fetch(f"POST /api/search/{kind}", body, name="s")
        client.fetch(f"POST /api/search/{kind}/remove", {"objects": [thing]}, name="s")

    marks = {"color": "positive", "shape": "negative", "texture": "neutral"}
    ask = "SELECT ?id WHERE { ?object m7:word word:color-red ; m7:id ?id } LIMIT 100"
    return {
        "The page": call("GET /"),
        "Status": call("GET /api/status"),
        "Videos": call("GET /api/videos"),
        "Browse, first page": call("GET /api/shots"),
        "Browse, last page": call("GET /api/shots", offset=size),
        "Browse by file name": call("GET /api/shots", named="reel-0001"),
        "Playback": call(f"GET /api/shots/{shot}"),
        "Keyframe": call(f"GET /api/shots/{shot}/keyframe"),
        "Cut-out": call(f"GET /api/objects/{thing}/picture", cut=True),
        "Preview, cached": call(f"GET /api/shots/{shot}/preview"),
        "Media": call(f"GET /api/videos/{video}/media"),
        "Completion": call("GET /api/complete", q="RedCar be"),
        "Query, 15 hits": call("GET /api/query", q="moving red", limit=15),
        "Query, 2,000 hits": call("GET /api/query", q="any", limit=2000),
        "Query by a new picture": lambda: client.fetch("POST /api/query", picture(), limit=15),
        "Cards": call("GET /api/query/cards", q="moving red"),
        "Cards of a relation": call("GET /api/query/cards", q="RedCar before Cheetah, left of"),
        "Cards, page 10 of all shots": call("GET /api/query/cards", q="any", offset=135),
        "Cards, last page of all shots": call("GET /api/query/cards", q="any", offset=size),
        "Cards of a taught keyword": call("GET /api/query/cards", q="Taught", fresh=True),
        "Count of matches": call("GET /api/matches", description="red or blue, not small", size=12),
        "Keywords": call("GET /api/keywords"),
        "Define and delete": made_and_deleted,
        "Votes": call("GET /api/keywords/Taught/votes", size=30),
        "Submit a page": judged,
        "Submit, then re-ranked cards": then(judged, "GET /api/query/cards", q="Taught", fresh=True),
        "Submit, then the next page to judge": then(judged, "GET /api/keywords/Taught/page"),
        "Ontology": call("GET /api/ontology"),
        "Curves": call("GET /api/ontology.svg"),
        "Searches": call("GET /api/searches"),
        "A search": call("GET /api/search", name="s"),
        "Start, rename and delete a search": started_and_deleted,
        "Narrow a search": call("PUT /api/search/among", {"among": "moving"}, name="s"),
        "Follow a thread": call("PUT /api/search/thread", {"thread": 1}, name="s"),
        "Mark a facet": call(f"PUT /api/search/examples/{found[0]}", marks, name="s"),
        "Add and remove an example": partial(removed, "examples", {"relevant": [thing]}),
        "Save and unsave": partial(removed, "saved", {"objects": [thing]}),
        "Back to the checkpoint": call("PUT /api/search/thread", {"thread": None}, name="s"),
        "Add an example, then cards": then(added, "GET /api/search/cards", name="s", fresh=True),
        "Add a picture": lambda: client.fetch("POST /api/search/pictures", picture(), name="s"),
        "30 saved as CSV": call("GET /api/search/saved/download", name="s", form="csv"),
        "30 saved as MPEG-7": call("GET /api/search/saved/download", name="s", form="mpeg7"),
        "One clip": call("GET /api/search/saved/download", name="real", form="clips"),
        "2,000 hits as CSV": call("GET /api/query/download", q="any", limit=2000, form="csv"),
        **({"SPARQL, 100 rows": call("GET /sparql", query=ask)} if size <= LARGEST_GRAPH else {}),
    }


def run() -> Iterator[Figure]:
    """Each is the median of five calls, after one that is not counted."""
    times: dict[str, dict[int, float]] = {}
    for size in SIZES:
        with scratch_archive(size) as folder:
            with Library(folder) as library:
                taught(library)
            with served(folder) as (port, token):
                for name, work in routes(Client(port, token), size).items():
                    work()
                    times.setdefault(name, {})[size] = 1000 * seconds(work, REPEATS)
    for name, by_size in times.items():
        *smaller, (size, last) = by_size.items()
        beside = "; ".join(f"{time:.0f} ms at {objects:,}" for objects, time in smaller)
        yield Figure(f"{name}, {size:,} objects", last, "ms", beside=beside)
