"""Finds a sentence encoder by its name: in a folder, in the cache, or on the Hugging Face hub."""

from collections.abc import Callable
from pathlib import Path

from mynews.engine.text.encoder import Encoder
from mynews.errors import SetupError, missing_extra
from mynews.sources.models.cache import cached

LEXICAL = "lexical"
DEFAULT = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_REVISIONS = {
    DEFAULT: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
# The first of these that a model has is the one used: int8 is the smallest and the quickest.
_WEIGHTS = (
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model.onnx",
    "model.safetensors",
)
_DESCRIPTIONS = (
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
)


def load_encoder(name: str = DEFAULT) -> Encoder | None:
    """The encoder in a folder or of a hub name, downloaded if need be. None for ``lexical``."""
    if name == LEXICAL:
        return None
    from mynews.sources.models.onnx_encoder import OnnxEncoder

    try:
        folder = Path(name).expanduser()
        if not folder.is_dir():
            if name.startswith((".", "~")) or folder.is_absolute():
                raise FileNotFoundError("there is no such folder")
            folder = _cached(name) or _download(name)
        return OnnxEncoder(name, folder, _graph(folder))
    except SetupError:
        raise
    # The hub, the tokeniser and the runtime raise errors that share no narrower base.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise SetupError(
            f"Cannot load the encoder {name}: {cause}. Set MYNEWS_ENCODER to a folder that holds "
            f"a model's tokenizer.json and model.onnx, or to {LEXICAL} to do without a model."
        ) from error


def pinned_revision(name: str) -> str | None:
    return _REVISIONS.get(name)


def _weights(folder: Path) -> Path | None:
    return next((folder / file for file in _WEIGHTS if (folder / file).is_file()), None)


def _graph(folder: Path) -> Path | bytes:
    weights = _weights(folder)
    if weights is None:
        raise FileNotFoundError("it has no model.onnx")
    if weights.suffix == ".onnx":
        return weights
    key = [str(weights.resolve()), weights.stat().st_size, weights.stat().st_mtime]
    return cached("bert", key, lambda: _converter()(weights))


def _converter() -> Callable[[Path], bytes]:
    try:
        from mynews.sources.models.bert import convert
    except ImportError as error:
        raise missing_extra(
            "This encoder has to be converted to ONNX, which", "multilingual"
        ) from error
    return convert


def _cached(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    tokenizer = try_to_load_from_cache(name, "tokenizer.json", revision=_REVISIONS.get(name))
    if isinstance(tokenizer, str) and _weights(Path(tokenizer).parent):
        return Path(tokenizer).parent
    return None


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download, list_repo_files

    revision = _REVISIONS.get(name)
    offered = list_repo_files(name, revision=revision)
    weights = next((file for file in _WEIGHTS if file in offered), None)
    if weights is None or "tokenizer.json" not in offered:
        raise FileNotFoundError("it has no model.onnx with a tokenizer.json")
    if not weights.endswith(".onnx"):
        _converter()  # a missing extra is better reported before the download than after it
    # The weights come last, so that a cache which has them has everything.
    wanted = [file for file in (*_DESCRIPTIONS, f"{weights}_data", weights) if file in offered]
    paths = {file: hf_hub_download(name, file, revision=revision) for file in wanted}
    return Path(paths["tokenizer.json"]).parent
