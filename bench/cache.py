"""Data and measurements kept between runs. The folder is safe to delete."""

import gzip
import hashlib
import os
import pickle
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "botrys-bench"


def place(kind: str, key: object) -> Path:
    """Where the thing of this kind and key is kept."""
    (ROOT / kind).mkdir(parents=True, exist_ok=True)
    return ROOT / kind / hashlib.sha256(repr(key).encode()).hexdigest()[:20]


def load_result(key: object):
    """What `save_result` last stored under `key`, or None."""
    path = place("results", key)
    return pickle.loads(gzip.decompress(path.read_bytes())) if path.exists() else None


def save_result(key: object, value: object) -> None:
    path = place("results", key)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_bytes(gzip.compress(pickle.dumps(value), compresslevel=1))
    partial.replace(path)


def load_arrays(folder: Path) -> dict[str, np.ndarray]:
    return {path.stem: np.load(path) for path in folder.glob("*.npy")}


def save_arrays(folder: Path, arrays: dict[str, np.ndarray]) -> None:
    """Writes the whole folder or nothing."""
    partial = Path(tempfile.mkdtemp(dir=folder.parent))
    try:
        for name, values in arrays.items():
            np.save(partial / f"{name}.npy", values)
        if not folder.exists():
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def array(name: str, build: Callable[[], np.ndarray]) -> np.ndarray:
    """The array of this name, built on first use."""
    folder = place("datasets", name)
    if not folder.exists():
        save_arrays(folder, {name: build()})
    return load_arrays(folder)[name]
