"""Where a model's files are: in a folder, or in Hugging Face's cache on this machine."""

import json
from importlib.util import find_spec
from pathlib import Path

from mpeg7engine.errors import MissingExtraError, Mpeg7Error

DEFAULT_MODEL = "google/siglip-base-patch16-224"
_PACKAGES = ("torch", "transformers", "sentencepiece")
_WANTED = ["*.json", "*.safetensors", "*.model"]  # settings, weights and vocabulary: no code and no pickles


class ModelError(Mpeg7Error):
    """The model cannot be had, or is not the one that made the library's embeddings."""


class NotEmbeddedError(Mpeg7Error):
    """Free text was asked of a library in which `embed` has never run."""


def require_extra(purpose: str) -> None:
    """Looks for the packages without importing them, which takes seconds."""
    if not all(map(find_spec, _PACKAGES)):
        raise MissingExtraError(
            f"{purpose} needs the extra `semantic`. In the checkout of mpeg7engine, run\n"
            '  pip install ".[semantic]"\n'
            "and then, once for each library,\n"
            "  mpeg7 embed"
        )


def model_folder(source: str, revision: str | None = None) -> Path:
    """`source` is a folder's full path or a name on Hugging Face, which is asked only for what is missing."""
    if Path(source).is_absolute():
        if fault := _fault(Path(source)):
            raise ModelError(f"{source} {fault}. `mpeg7 embed --model DIR` names the model's folder.")
        return Path(source)
    from huggingface_hub import snapshot_download

    try:
        folder = Path(
            snapshot_download(source, revision=revision, allow_patterns=_WANTED, local_files_only=True)
        )
        if not _fault(folder):
            return folder
    except (OSError, ValueError):
        pass
    return _downloaded(source, revision)


def _downloaded(name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        # The settings come first, so that a model of another kind does not cost its gigabytes.
        folder = Path(hf_hub_download(name, "config.json", revision=revision)).parent
        if _is_siglip(folder):
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=_WANTED))
    except Exception as error:  # the hub's client passes on those of its HTTP library, whichever that is
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"{name} is no folder here, and cannot be downloaded from Hugging Face: {cause}\n"
            "Without a network, copy the model's folder and run `mpeg7 embed --model DIR`."
        ) from error
    if fault := _fault(folder):
        raise ModelError(f"{name} {fault}.")
    return folder


def _fault(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "holds no model: it has no config.json" if folder.is_dir() else "is not a folder"
    if not _is_siglip(folder):
        return f"is not a SigLIP model of fixed resolution, such as {DEFAULT_MODEL}"
    if not any(folder.glob("*.safetensors")):
        return "has no weights in safetensors format, the only one that is read"
    if not (folder / "tokenizer_config.json").is_file() or not any(folder.glob("*.model")):
        return "is incomplete: it lacks its tokenizer"
    return None


def _is_siglip(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / "config.json").read_bytes())["model_type"] == "siglip")
    except (ValueError, LookupError, TypeError):
        return False
