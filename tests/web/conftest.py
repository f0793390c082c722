"""A small library with pictures and media, behind the app and behind a real server."""

import shutil
import threading

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image, ImageDraw

from mpeg7engine import Library
from mpeg7engine.web.app import application
from mpeg7engine.web.gate import Keys
from mpeg7engine.web.server import Server
from tests.decode.videos import RED, scenery, write

EACH = 12  # red discs, blue bars and green bars: more than two pages in all


def thing(path, colour, box, draw):
    image = Image.new("RGBA", (64, 64))
    getattr(ImageDraw.Draw(image), draw)(box, colour)
    image.save(path)


def crossing(seed, count):
    """A red block moves to the right over still scenery."""
    frames = [scenery(seed, 192, 112) for _ in range(count)]
    grain = np.random.default_rng(seed).integers(0, 30, (28, 36, 1), np.uint8)
    for number, frame in enumerate(frames):
        left = 8 + 140 * number // count
        frame[50:78, left : left + 36] = np.array(RED, np.uint8) + grain
    return frames


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    media = folder / "media"
    media.mkdir()
    for n in range(EACH):
        thing(media / f"disc-{n:02}.png", (210 + n, 25, 25), (8, 8, 44 + n, 44 + n), "ellipse")
        thing(media / f"blue-{n:02}.png", (25, 50, 200 + n), (2, 24, 50 + n, 36), "rectangle")
        thing(media / f"green-{n:02}.png", (30, 150 + n, 40), (24, 2, 40, 50 + n), "rectangle")
    write(media / "plain.mp4", crossing(1, 40))
    write(media / "tape.mpg", crossing(2, 110), "mpeg2video", options={"qmin": "2", "qmax": "3"})
    with Library(folder / "library") as library:
        library.index([media], jobs=1)
        library.define("Disc", "picture")
    return folder


@pytest.fixture
def media(indexed):
    return indexed / "media"


@pytest.fixture
def filled(indexed, tmp_path):
    with Library(shutil.copytree(indexed / "library", tmp_path / "filled")) as library:
        yield library


@pytest.fixture
def connect():
    """Gives a client of a library's app, with the owner's token."""

    def connected(library):
        keys = Keys(library, "archivist")
        return TestClient(application(library, keys), headers={"Authorization": f"Bearer {keys.owners}"})

    return connected


@pytest.fixture
def client(filled, connect):
    return connect(filled)


@pytest.fixture
def serve():
    """Gives a running server for a library."""
    running = []

    def served(library):
        server = Server(library, owner="archivist")
        running.append((server, threading.Thread(target=server.run)))
        running[-1][1].start()
        return server

    yield served
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        options = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        with playwright.chromium.launch(executable_path=program, args=options) as launched:
            yield launched


@pytest.fixture
def visit(browser, serve):
    """Gives a browser's page on a library. No script may fail, and nothing may be loaded from elsewhere."""
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    contexts, faults = [], []

    def visited(library, place="", size=(1500, 1000)):
        server = serve(library)
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda each: server.address in each.url or faults.append(each.url))
        page.goto(server.link + place)
        return page

    yield visited
    for context in contexts:
        context.close()
    assert not faults
