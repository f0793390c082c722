import csv
import io
import zipfile

import av
import pytest

NAME = {"name": "a/b ü"}


@pytest.fixture
def ids(filled):
    return {each.video.rpartition("/")[2].partition(".")[0]: each.id for each in reversed(filled.objects())}


@pytest.fixture
def started(client):
    assert client.post("/api/searches", json=NAME).status_code == 201
    return client


def best(client, count, **options):
    page = client.get("/api/search/cards", params=NAME | options).json()
    return {card["video"].rpartition("/")[2].partition("-")[0] for card in page["cards"][:count]}


def test_threads_can_be_followed_and_left(started, ids):
    chosen = [ids[name] for name in ("disc-00", "disc-01", "blue-00", "blue-01")]
    search = started.post("/api/search/examples", params=NAME, json={"relevant": chosen}).json()
    assert [set(each["examples"]) for each in search["threads"]] == [set(chosen[:2]), set(chosen[2:])]
    for thread, count, wanted in ((2, 10, {"blue"}), (1, 10, {"disc"}), (None, 15, {"blue", "disc"})):
        started.put("/api/search/thread", params=NAME, json={"thread": thread})
        assert best(started, count, fresh=True) == wanted
    started.put("/api/search/among", params=NAME, json={"among": "green picture"})
    assert best(started, 15) == {"green"}
    assert started.put("/api/search/among", params=NAME, json={"among": "rde"}).json()["position"] == 0


def test_a_picture_is_an_example_that_can_be_marked_and_outlives_a_renaming(started, media, ids):
    picture = (media / "blue-03.png").read_bytes() + b"\0"  # not the file that was indexed
    (example,) = started.post("/api/search/pictures", params=NAME, content=picture).json()["examples"]
    assert example["object"] is None and best(started, 12) == {"blue"}
    started.post("/api/search/examples", params=NAME, json={"relevant": [ids["disc-00"]]})
    marks = {"color": "negative", "shape": "positive", "texture": "neutral"}
    search = started.put(f"/api/search/examples/{example['id']}", params=NAME, json=marks).json()
    assert search["examples"][0].items() >= (marks | {"id": example["id"]}).items()
    started.put("/api/search/name", params=NAME, json={"name": "bars"})
    assert started.get("/api/searches").json() == ["bars"]
    assert started.get(f"/api/search/examples/{example['id']}/picture?name=bars").content[:2] == b"\xff\xd8"


def test_a_renaming_replaces_no_other_search(started):
    started.post("/api/searches", json={"name": "other"})
    assert started.put("/api/search/name", params=NAME, json={"name": "OTHER"}).status_code == 400
    assert len(started.get("/api/searches").json()) == 2


def test_a_query_takes_a_picture_and_refuses_anything_else(client, media):
    hits = client.post("/api/query?limit=5", content=(media / "green-03.png").read_bytes()).json()
    assert len(hits) == 5 and all("green-" in hit["video"] for hit in hits)
    for body in (b"", b"%PDF-1.4", bytes(media / "green-03.png")):
        refused = client.post("/api/query", content=body)
        assert refused.status_code == 422 and "cannot be an example" in refused.json()["error"]


def test_searches_are_private(started, filled):
    editor = {"Authorization": f"Bearer {filled.issue_token('editor')}"}
    assert started.get("/api/searches", headers=editor).json() == []
    assert started.delete("/api/search", params=NAME, headers=editor).status_code == 404


def test_saved_objects_download_in_three_forms(started, ids, filled, library, tmp_path):
    def download(form):
        return started.get("/api/search/saved/download", params=NAME | {"form": form})

    assert "nothing to download" in download("csv").json()["error"]
    saved = [ids["plain"], ids["disc-00"]]
    started.post("/api/search/saved", params=NAME, json={"objects": saved})
    rows = list(csv.DictReader(io.StringIO(download("csv").content.decode("utf-8-sig"))))
    assert [row["object1"] for row in rows] == saved

    zipfile.ZipFile(io.BytesIO(download("mpeg7").content)).extractall(tmp_path / "documents")
    library.import_documents(tmp_path / "documents")
    assert {each.id for each in library.shots()} == {row["shot"] for row in rows}

    clips = zipfile.ZipFile(io.BytesIO(download("clips").content))
    with av.open(io.BytesIO(clips.read(clips.namelist()[0]))) as clip:
        assert (len(clips.namelist()), sum(1 for _ in clip.decode(video=0))) == (2, 40)
