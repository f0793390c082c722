"""The real model, and models in folders."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from mpeg7engine import Library, UsageError
from mpeg7engine.demo import film
from mpeg7engine.semantic import rivals
from mpeg7engine.semantic.files import DEFAULT_MODEL, ModelError, model_folder
from mpeg7engine.semantic.space import compact

pytestmark = pytest.mark.skipif(
    not all(map(find_spec, ("torch", "transformers"))), reason="needs the extra `semantic`"
)


@pytest.fixture(scope="module")
def real():
    from mpeg7engine.semantic.model import load

    return load(model_folder(DEFAULT_MODEL))


@pytest.fixture(scope="module")
def race(real, tmp_path_factory):
    """A red car leaves on the left, and then a cheetah arrives on the right."""
    import av

    folder = tmp_path_factory.mktemp("race")
    with av.open(folder / "race.mp4", "w") as container:
        stream = container.add_stream("libx264", rate=film.RATE, options={"preset": "ultrafast"})
        stream.codec_context.width, stream.codec_context.height = film.WIDTH, film.HEIGHT
        for picture in film.frames(film.SCENES[2]):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        container.mux(stream.encode())
    with Library(folder / "library") as library:
        library.index(folder / "race.mp4", jobs=1)
        library.embed()
        yield library


def test_text_finds_objects_and_relations_apply(race):
    (hit,) = race.query('"a red car" before "a cheetah", left of')
    assert "red" in hit.objects[0].words and hit.objects[1].start > 2
    assert not race.query('"a cheetah" before "a red car"')
    assert not race.query('"a red car" without "an animal"')
    assert race.query('"a vehicle" without "a person"')
    assert not race.query('"a piano" or background "a red car"')


def test_a_repeated_text_does_not_import_torch(race):
    race.query('"a cheetah"')
    shutil.rmtree(race.path / "cache" / "grades")
    script = """import sys
from mpeg7engine.cli import main
try:
    main(["query", '"Cheetah"', "--json", "--library", sys.argv[1]])
finally:
    assert not {"torch", "transformers", "huggingface_hub"} & set(sys.modules)"""
    done = subprocess.run([sys.executable, "-c", script, race.path], capture_output=True, text=True)
    assert (done.returncode, len(json.loads(done.stdout))) == (0, 1), done.stderr


def test_sparql_sees_a_keyword_with_a_new_text(race):
    race.define("Spotted", '"a spotted cat"')
    assert (
        len(race.sparql('SELECT ?o { ?o m7:matches ?k . ?k skos:prefLabel ?n FILTER(str(?n) = "Spotted") }'))
        == 1
    )


@pytest.mark.parametrize(("text", "message"), [("a cheetah and " * 40, "words long"), ("\u732b", "English")])
def test_a_text_that_the_model_cannot_read_is_refused(race, text, message):
    with pytest.raises(UsageError, match=message):
        race.query(f'"{text}"')


def test_the_shipped_rivals_are_the_default_models(real):
    shipped = np.frombuffer(rivals.shipped(real.identity), np.int8).reshape(len(rivals.RIVALS), -1)
    fresh = compact(real.texts([rivals.RIVALS[0], rivals.RIVALS[-1]]))
    assert np.abs(fresh.astype(int) - shipped[[0, -1]]).max() <= 1


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A model of the right kind with random weights, whose settings ask for code of its own."""
    from transformers import SiglipConfig, SiglipModel

    folder = tmp_path_factory.mktemp("tiny")
    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    seeing = size | {"image_size": 32, "patch_size": 8}
    SiglipModel(SiglipConfig(text_config=size, vision_config=seeing)).save_pretrained(folder)
    for name in "spiece.model", "tokenizer_config.json":
        shutil.copy(model_folder(DEFAULT_MODEL) / name, folder)
    (folder / "own.py").write_text("raise SystemExit('the folder ran code')")
    for name, asked in (
        ("config.json", {"AutoConfig": "own.Config", "AutoModel": "own.Model"}),
        ("tokenizer_config.json", {"AutoTokenizer": ["own.Tokenizer", None]}),
    ):
        (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | {"auto_map": asked}))
    return folder


def test_a_part_of_a_picture_is_blind_to_the_others(tiny):
    from mpeg7engine.semantic.model import Model

    pictures = np.random.default_rng(0).integers(256, size=(2, 32, 32, 3), dtype=np.uint8)
    pictures[1, :16] = pictures[0, :16]
    parts = np.tile(np.array([0, 0, 1, -1]).repeat(4).reshape(4, 4), (2, 1, 1))
    first, second = Model(tiny).regions(pictures, parts)
    assert np.abs(first[0] - second[0]).max() < np.abs(first[1] - second[1]).max() / 100


def test_bfloat16_gives_nearly_the_same_vectors(tiny, monkeypatch):
    from mpeg7engine.semantic import model

    pictures = np.random.default_rng(0).integers(256, size=(1, 32, 32, 3), dtype=np.uint8)
    vectors = []
    for number_type in model.torch.float32, model.torch.bfloat16:
        monkeypatch.setattr(model, "hardware", lambda chosen=number_type: ("cpu", chosen))
        vectors.append(model.Model(tiny).regions(pictures, np.eye(4, dtype=np.int64)[None])[0])
    assert not np.array_equal(*vectors) and np.allclose(*vectors, atol=0.03)


def test_a_model_in_a_folder_runs_no_code_and_may_move(library, tiny, tmp_path, mpeg7):
    folder = shutil.copytree(tiny, tmp_path / "my model")
    assert library.embed(folder).embedded == library.counts()["objects"]
    moved = folder.rename(tmp_path / "moved")
    assert "--model DIR" in mpeg7("query", '"a dog"').err
    assert "are embedded" in mpeg7("embed", "--model", moved).err
    assert library.query('"a dog"').unjudged == 0


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "model.safetensors").rename(folder / "pytorch_model.bin"), "safetensors"),
        (lambda folder: (folder / "model.safetensors").write_text("version https://git-lfs"), "damaged"),
        (lambda folder: (folder / "config.json").write_text('{"model_type": "bert"}'), "not a SigLIP"),
        (lambda folder: (folder / "spiece.model").unlink(), "incomplete"),
        (shutil.rmtree, "not a folder"),
    ],
)
def test_a_folder_without_a_sound_model_is_refused(tiny, tmp_path, spoil, message):
    spoil(folder := shutil.copytree(tiny, tmp_path / "spoilt"))
    library = Library(tmp_path / "empty")
    with pytest.raises(ModelError, match=message):
        library.embed(folder)
    assert not library.load_text_model()
