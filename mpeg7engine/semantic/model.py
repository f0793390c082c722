"""A SigLIP model: pictures and texts as unit vectors of one space. Only this module imports torch."""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mpeg7engine.errors import UsageError
from mpeg7engine.semantic.files import ModelError

# Threads that spin while they wait make a text six times slower on a busy machine. torch reads this once.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

import torch
import transformers

Vectors = NDArray[np.float32]

SAMPLED = 256  # numbers of each tensor that go into a model's identity: any further training changes them
MOST_BYTES = 1 / 3  # of a text's tokens; one odd letter in a name is less
CPU_BATCH = 4  # pictures at a time: more are no faster, and delay progress
GPU_BATCH = 64

_loading = threading.Lock()


def load(folder: Path) -> "Model":
    """One model serves all libraries and threads of a process."""
    with _loading:
        return _loaded(folder)


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> "Model":
    return Model(folder)


def hardware() -> tuple[str, Any]:
    """The device, and the number type that it is fast in. A CPU that emulates bfloat16 is 7 times slower."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
    return "cpu", torch.bfloat16 if native and torch.backends.mkldnn.is_available() else torch.float32


class Model:
    def __init__(self, folder: Path) -> None:
        try:
            with _quiet():
                self._whole, loading = transformers.SiglipModel.from_pretrained(
                    folder, local_files_only=True, use_safetensors=True, dtype=torch.float32,
                    attn_implementation="sdpa", output_loading_info=True,
                )  # fmt: skip
                self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                    folder, local_files_only=True, trust_remote_code=False
                )
        except Exception as error:  # each of the readers beneath has errors of its own
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"The model in {folder} is incomplete or damaged: {cause}") from error
        if loading["missing_keys"]:  # they would be filled at random
            raise ModelError(f"The model in {folder} lacks {len(loading['missing_keys'])} of its tensors.")
        self.identity = _identity(self._whole.state_dict())
        self.scale = float(self._whole.logit_scale.detach().exp())
        seeing = self._whole.config.vision_config
        self.side: int = seeing.image_size
        self.grid: int = seeing.image_size // seeing.patch_size
        self.device, self._type = hardware()
        self.batch = CPU_BATCH if self.device == "cpu" else GPU_BATCH
        self._reading = threading.Lock()

    @property
    def runs_on(self) -> str:
        return f"{self.device.upper()}, {str(self._type).removeprefix('torch.')}"

    def texts(self, texts: Sequence[str]) -> Vectors:
        longest = self._whole.config.text_config.max_position_embeddings
        with self._reading, _quiet(), torch.inference_mode():
            # The model was trained on texts padded to one length, and reads its answer from the last place.
            tokens = self._tokenizer(list(texts), padding="max_length", max_length=longest)["input_ids"]
            if any(len(each) > longest for each in tokens):
                raise UsageError(
                    f"Free text can be about {longest * 2 // 3} words long: the model reads no more."
                )
            if any(map(self._foreign, texts)):
                raise UsageError("The model cannot read the script of this free text. Write it in English.")
            return _unit(self._reader(input_ids=torch.tensor(tokens, device=self.device)).pooler_output)

    def regions(self, pictures: NDArray[np.uint8], parts: NDArray[np.integer]) -> list[Vectors]:
        """For each of the square pictures, a vector for each of its parts.

        `parts` numbers each picture's patches from 0, or -1 for none. A patch sees only those of its own
        part, so a part's vector is that of the part alone, and all parts together cost one picture.
        """
        with torch.inference_mode():
            tower, labels = self._viewer, torch.from_numpy(parts).to(self.device).flatten(1)
            pixels = torch.from_numpy(pictures).to(self.device).permute(0, 3, 1, 2) / 127.5 - 1
            together = (labels[:, :, None] == labels[:, None, :])[:, None]
            patches = tower.encoder(inputs_embeds=tower.embeddings(pixels), attention_mask=together)
            return [
                _unit(torch.cat([tower.head(seen[None, own == part]) for part in range(int(own.max()) + 1)]))
                for seen, own in zip(tower.post_layernorm(patches.last_hidden_state), labels, strict=True)
            ]

    def _foreign(self, text: str) -> bool:
        """What the vocabulary lacks is spelt in bytes, and would match nothing without a word of why."""
        pieces = self._tokenizer.tokenize(text)
        return sum(each.startswith("<0x") for each in pieces) > MOST_BYTES * len(pieces)

    @cached_property
    def _reader(self) -> Any:
        """In float32 everywhere, so that a library gives the same hits on every machine."""
        return self._whole.text_model.to(self.device)

    @cached_property
    def _viewer(self) -> Any:
        return self._whole.vision_model.to(self.device, self._type)


def _unit(vectors: Any) -> Vectors:
    unit: Vectors = torch.nn.functional.normalize(vectors.float(), dim=-1).cpu().numpy()
    return unit


def _identity(tensors: dict[str, Any]) -> str:
    """The same for the same weights, whatever their name, folder or files."""
    samples = (hashlib.sha256(each.flatten()[-SAMPLED:].numpy().tobytes()) for each in tensors.values())
    return "siglip-" + hashlib.sha256(b"".join(sorted(each.digest() for each in samples))).hexdigest()[:16]


@contextmanager
def _quiet() -> Iterator[None]:
    """transformers reports on loading through settings of the whole process, which are the caller's."""
    logging = transformers.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()
