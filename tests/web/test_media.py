import io
import shutil
import zipfile
from itertools import pairwise

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from mpeg7engine.library import bundling
from mpeg7engine.results import playback


def shot_of(client, name):
    return client.get("/api/shots", params={"named": name}).json()["cards"][0]["shot"]


def played(client, name):
    return client.get(f"/api/shots/{shot_of(client, name)}").json()


def test_a_file_that_browsers_play_is_served_as_it_is(client, media):
    plain = played(client, "plain.mp4")
    part = client.get(f"/api/videos/{plain['video']['id']}/media", headers={"Range": "bytes=10-99"})
    assert (plain["source"], part.status_code) == ("video/mp4", 206)
    assert part.content == (media / "plain.mp4").read_bytes()[10:100]


def test_previews_hold_every_frame_and_agree_with_the_tracks(client, filled):
    tape = played(client, "tape.mpg")
    assert tape["source"] is None and len(tape["pieces"]) == 2
    track, frames = next(each["track"] for each in tape["objects"] if each["object"]["kind"] == "moving"), 0
    for piece in tape["pieces"]:
        preview = client.get(f"/api/shots/{piece['shot']}/preview", params={"piece": piece["number"]})
        with av.open(io.BytesIO(preview.content)) as clip:
            decoded = list(clip.decode(video=0))
        frames += len(decoded)
        pixels = decoded[20].to_ndarray(format="rgb24").astype(int)
        centre = np.median(np.nonzero(pixels[..., 0] - pixels[..., 1] > 150)[1]) / pixels.shape[1]
        centres = [(box[0] + box[2]) / 2 for box in track["boxes"]]
        assert np.interp(piece["start"] + decoded[20].time, track["times"], centres) == pytest.approx(
            centre, abs=0.05
        )
    assert frames == 110 and len(list((filled.path / "cache" / "previews").iterdir())) == 2
    assert client.get(f"/api/shots/{piece['shot']}/preview?piece=2").status_code == 404


@given(st.floats(0, 1e5), st.floats(0.01, 500))
def test_pieces_fill_a_shot(start, length):
    pieces = playback.pieces_of("s", start, start + length)
    assert (pieces[0].start, pieces[-1].end) == (start, start + length)
    assert all(one.end == other.start for one, other in pairwise(pieces))
    assert all(0 < each.end - each.start < playback.PIECE + 1e-6 for each in pieces)


def test_the_oldest_previews_make_room(client, filled, monkeypatch):
    monkeypatch.setattr(playback, "MOST_PREVIEWS", 1)
    for name in ("tape.mpg", "plain.mp4"):
        last = filled.preview(shot_of(client, name))
    assert list(last.parent.iterdir()) == [last]


def test_an_object_is_cut_out_of_its_surroundings(client, filled):
    disc = next(each for each in filled.objects() if "disc-05" in each.video)
    cut = np.array(Image.open(io.BytesIO(client.get(f"/api/objects/{disc.id}/picture?cut=true").content)))
    assert (cut[..., 3] / 255).mean() == pytest.approx(np.pi / 4, abs=0.06)
    assert client.get(f"/api/shots/{disc.id}").json()["shots"][0]["id"] == disc.shot


def test_an_imported_path_opens_nothing_until_it_is_linked(filled, library, connect, media, tmp_path):
    client, shot = connect(library), filled.shots(media / "plain.mp4")[0].id
    filled.export(tmp_path / "out", shots=[shot])
    library.import_documents(tmp_path / "out")
    (video,) = library.videos()
    assert video.path == str(media / "plain.mp4")
    paths = [f"/api/videos/{video.id}/media", f"/api/shots/{shot}/preview", f"/api/shots/{shot}/keyframe"]
    for path in [*paths, "/api/query/download?q=any&form=clips"]:
        refused = client.get(path)
        assert refused.status_code == 404 and "only imported" in refused.json()["error"]
    assert played(client, "plain")["pieces"] == []

    library.import_documents(tmp_path / "out", media=media)
    assert [client.get(path).status_code for path in paths] == [200] * 3
    (card,) = client.get("/api/shots").json()["cards"]
    assert card["keyframe"] == [192, 112] and len(card["objects"][0]["outline"][0]) == 4


def test_only_the_pages_own_files_are_served(client, media):
    assert client.get("/static/main.js").headers["Content-Type"].startswith("text/javascript")
    for path in (
        "/static/..%2Fgate.py",
        f"/api/videos/{media}/plain.mp4/media",
        "/api/videos/plain.mp4/media",
    ):
        assert client.get(path).status_code == 404


def test_without_its_media_a_shot_says_why_and_keeps_its_pictures(library, connect, media, tmp_path):
    copies = [shutil.copy(media / name, tmp_path) for name in ("plain.mp4", "disc-00.png")]
    library.index(copies, jobs=1)
    (tmp_path / "plain.mp4").unlink()
    client = connect(library)
    assert "is offline or has moved" in played(client, "plain")["problem"]
    assert client.get(f"/api/shots/{shot_of(client, 'plain')}/keyframe").status_code == 200
    clips = client.get("/api/query/download?q=red&form=clips")
    bundle = zipfile.ZipFile(io.BytesIO(clips.content))
    assert (clips.headers["X-Missing-Media"], len(bundle.namelist())) == ("1", 2)
    assert b"plain.mp4 is offline" in bundle.read("MISSING.txt")


def test_a_download_has_a_limit(client, monkeypatch):
    monkeypatch.setitem(bundling.MOST, "clips", 3)
    assert "up to 3 hits, not 38" in client.get("/api/query/download?q=any&form=clips").json()["error"]
