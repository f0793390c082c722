"""Embeddings follow what happens to a library, with the stand-in model."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from mpeg7engine import Library, UsageError
from mpeg7engine.library import embedding
from mpeg7engine.semantic.files import ModelError
from mpeg7engine.store import catalogue, embeddings
from tests.semantic.stand_in import names, object_in


def scored(library, text='"scarlet" or "navy" or "leaf"'):
    return [(hit.shot, hit.score) for hit in library.query(text)]


def store_again(library, path):
    video = library.description(path)
    library._admit(video, list(catalogue.described_shots(library._db, video.id)))


def stored(library):
    return library._db.value("SELECT count(*) FROM embeddings WHERE object LIKE 'o%'")


def test_each_object_is_embedded_once(library, model, mpeg7):
    heard, objects = [], library.counts()["objects"]
    done = library.embed(progress=lambda *each: heard.append(each))
    assert (done.embedded, done.already, done.unseen) == (objects, 0, 0)
    assert heard == sorted(heard) and (heard[0], heard[-1]) == ((0, objects), (objects, objects))
    sheets, again = model.sheets, mpeg7("embed", "--json")
    assert (json.loads(again.out)[0]["already"], model.sheets) == (objects, sheets)


def test_an_interrupted_run_keeps_its_work_and_ends_alike(library, model, tmp_path):
    whole = Library(library.backup(tmp_path / "whole"))
    whole.embed()
    model.sheets, model.fails_after = 0, 4
    with pytest.raises(KeyboardInterrupt):
        library.embed()
    kept, model.fails_after = stored(library), None
    assert 0 < kept < stored(whole)
    assert library.query('"navy"').notes
    assert library.embed().already == kept
    assert scored(library) == scored(whole)


def test_vectors_outlive_the_cache_and_the_media_and_go_into_a_backup(library, model, media, tmp_path):
    library.embed()
    before = scored(library)
    shutil.rmtree(media)
    shutil.rmtree(library.path / "cache")
    assert scored(library, '"gold"') == []
    assert scored(Library(library.path)) == scored(Library(library.backup(tmp_path / "copy"))) == before


def test_vectors_follow_a_move_and_a_reindex_and_leave_with_their_video(library, model, media):
    library.embed()
    before, count = scored(library), stored(library)
    moved = (media / "navy-1.png").rename(media / "moved.png")
    library.index(moved, jobs=1, reindex=True)
    assert (scored(library), library.embed().embedded) == (before, 0)
    library.remove(moved)
    assert (names(library.query('"navy"')), stored(library)) == (["navy-2"], count - 1)
    assert not library.query('"navy"').notes


def test_a_keyframes_vector_follows_its_video(library, model, media):
    library.embed()
    shot = library.shots(media / "film.mp4")[0].id
    library.index((media / "film.mp4").rename(media / "moved.mp4"), jobs=1)
    assert library._vectors(library._table()).keyframes[-1] >= 0
    assert shot in embeddings.vectors(library._db, [shot])
    library.remove(media / "moved.mp4")
    assert not embeddings.vectors(library._db, [shot])


def test_a_change_converts_only_the_vectors_that_it_touches(library, model, media):
    library.embed()
    before = library._vectors(library._table())
    store_again(library, media / "mud.png")
    after = library._vectors(library._table())
    assert (after.generation, len(after.lacking)) == (before.generation, 0)
    assert len(after.entries["row"]) == len(before.entries["row"]) + 1


def test_a_table_from_before_a_change_still_gets_its_own_vectors(library, model, media):
    library.embed()
    old = library._table()
    grades = library._text_membership(old, "navy")
    store_again(library, media / "navy-1.png")
    assert len(library.query('"navy"')) == 2
    assert np.array_equal(library._text_membership(old, "navy"), grades)


def test_thumbnails_serve_when_the_media_is_away(library, model, media):
    (media / "film.mp4").unlink()
    assert library.embed().from_thumbnails == 1
    assert names(library.query('moving "scarlet"')) == ["film"]


def test_imported_objects_are_embedded_once_their_media_is_linked(library, model, media, tmp_path):
    library.export(tmp_path / "export")
    other = Library(tmp_path / "other")
    other.import_documents(tmp_path / "export")
    done = other.embed()
    assert (done.embedded, done.unseen) == (0, library.counts()["objects"])
    other.import_documents(tmp_path / "export", media=media)
    assert other.embed().unseen == 0
    assert set(names(other.query('"scarlet"'))) == {"film", "scarlet"}
    assert not other.query('background "scarlet"')


def test_two_models_are_never_mixed(library, model):
    library.embed()
    model.identity = "colors-2"
    with pytest.raises(UsageError, match="--replace"):
        library.embed("other/model")
    with pytest.raises(ModelError, match="no longer the model"):
        library.query('"navy"')
    done = library.embed("other/model", replace=True)
    assert (done.model, done.already, done.embedded) == ("other/model", 0, stored(library))
    assert len(library.query('"navy"')) == 2


def test_a_run_stops_when_another_program_changes_the_model(library, model, monkeypatch):
    def change(done, total):
        with library._db.writing():
            embeddings.start(library._db, replace(embeddings.space(library._db), identity="colors-2"))

    monkeypatch.setattr(embedding, "STORE_EVERY", 0)
    with pytest.raises(ModelError, match="Another program"):
        library.embed(progress=change)
    assert stored(library) == 0


def test_a_video_that_leaves_during_a_run_leaves_no_vector(library, model, media):
    gone = object_in(library, "scarlet")
    library.embed(progress=lambda done, total: done or library.remove(media / "scarlet.png"))
    assert embeddings.vectors(library._db, [gone]) == {}
    assert stored(library) == library.counts()["objects"]
