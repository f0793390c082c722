"""Twenty users judge at once through `mpeg7 serve`, on 100,000 objects: losses, and queries' times."""

import http.client
import json
import random
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np

from benchmarks.archives import scratch_archive
from benchmarks.figures import MPEG7, Figure
from mpeg7engine import Library

OBJECTS = 100_000
USERS = 20
PAGES = 10  # that each user judges
PAUSE = (3.0, 7.0)  # seconds for a page of 15: a third of a second a card, which is as fast as people go
SLIPS = 0.03  # share of marks that are wrong, so that users disagree and their rankers differ
WIDE = "moving"  # half of the library is scored after each page
NARROW = "moving, color: red or orange or brown, shape: medium or oblong"  # prunes as a starter keyword does
WANTED = ("red", "blue", "green", "white")  # the word that makes an object relevant, for each keyword


class Client:
    """One user's connection."""

    def __init__(self, port: int, token: str) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port)
        self._headers = {"Authorization": f"Bearer {token}"}

    def fetch(self, route: str, body: Any = None, **parameters: Any) -> bytes:
        """`route` is a method and a path."""
        method, path = route.split()
        headers = self._headers
        if isinstance(body, dict):
            body, headers = json.dumps(body).encode(), headers | {"Content-Type": "application/json"}
        self._connection.request(method, f"{path}?{urlencode(parameters)}", body, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{route} gave {response.status}: {content[:300]!r}")
        return content

    def ask(self, route: str, body: Any = None, **parameters: Any) -> Any:
        return json.loads(self.fetch(route, body, **parameters))


@contextmanager
def served(folder: Path) -> Iterator[tuple[int, str]]:
    """The port and the owner's token. The server is killed at the end, so it cannot tidy up."""
    command = [MPEG7, "serve", "--port", "0", "--no-browser", "--library", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            link = urlsplit(server.stdout.readline().strip())
            port, token = link.port, parse_qs(link.query)["token"][0]
            Client(port, token).fetch("GET /api/status")
            yield port, token
        finally:
            server.kill()


@dataclass
class Sitting:
    queries: list[float] = field(default_factory=list)  # seconds
    submits: list[float] = field(default_factory=list)
    said: dict[tuple[str, str], bool] = field(default_factory=dict)  # by keyword and object


def judge(client: Client, keyword: str, wanted: str, pause: tuple[float, float], seed: int) -> Sitting:
    """As the page does it: ask, look, submit, and ask again at once."""
    chance, sitting = random.Random(seed), Sitting()
    time.sleep(chance.uniform(0, pause[1]))
    for page in range(PAGES + 1):
        start = time.perf_counter()
        cards = client.ask("GET /api/query/cards", q=keyword, fresh=True)["cards"]
        sitting.queries.append(time.perf_counter() - start)
        if page == PAGES:
            break
        time.sleep(chance.uniform(*pause))
        objects = [card["objects"][0] for card in cards]
        marks = {each["id"]: (wanted in each["words"]) != (chance.random() < SLIPS) for each in objects}
        body = {
            "relevant": [each for each in marks if marks[each]],
            "irrelevant": [each for each in marks if not marks[each]],
        }
        start = time.perf_counter()
        client.fetch(f"POST /api/keywords/{keyword}/feedback", body)
        sitting.submits.append(time.perf_counter() - start)
        sitting.said |= {(keyword, each): relevant for each, relevant in marks.items()}
    return sitting


def crowd(
    title: str, keywords: int, pause: tuple[float, float], goal: float | None, description: str = WIDE
) -> Iterator[Figure]:
    with scratch_archive(OBJECTS) as folder:
        with Library(folder) as library:
            tokens = [library.issue_token(f"user{number}") for number in range(USERS)]
            for number in range(keywords):
                library.define(f"Taught{number}", description)
        with served(folder) as (port, _), ThreadPoolExecutor(USERS) as pool:
            started = time.perf_counter()
            running = [
                pool.submit(
                    judge,
                    Client(port, token),
                    f"Taught{n % keywords}",
                    WANTED[n % keywords % len(WANTED)],
                    pause,
                    n,
                )
                for n, token in enumerate(tokens)
            ]
            sittings = [each.result() for each in running]
            took = time.perf_counter() - started
        with Library(folder) as library:
            stored = {(each.user, each.keyword, each.object, each.relevant) for each in library.judgements()}
    sent = {
        (f"user{number}", *judged, relevant)
        for number, sitting in enumerate(sittings)
        for judged, relevant in sitting.said.items()
    }
    queries = 1000 * np.concatenate([each.queries for each in sittings])
    submits = 1000 * np.concatenate([each.submits for each in sittings])
    yield Figure(
        f"{title}: judgements lost or altered", len(sent ^ stored), at_most=0, beside=f"of {len(sent):,}"
    )
    yield Figure(
        f"{title}: 95% of queries within",
        float(np.percentile(queries, 95)),
        "ms",
        at_most=goal,
        beside=f"median {np.median(queries):.0f} ms; {len(submits) / took:.1f} pages a second",
    )
    yield Figure(f"{title}: 95% of submits within", float(np.percentile(submits, 95)), "ms")


def run() -> Iterator[Figure]:
    yield from crowd("A keyword each", USERS, PAUSE, 200)
    yield from crowd("One keyword for all", 1, PAUSE, 200)
    yield from crowd("One narrow keyword for all", 1, PAUSE, 200, NARROW)
    yield from crowd("A keyword each, no pause", USERS, (0, 0), None)
    yield from crowd("One keyword for all, no pause", 1, (0, 0), None)
