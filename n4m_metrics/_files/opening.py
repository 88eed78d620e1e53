"""From a word on the command line to the reader for it."""

import os
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import images, parquet, stores, text
from .database import Database
from .source import Array, Table, counted

_PARQUET = (".parquet", ".pq")
_HDF5 = (".h5", ".hdf5", ".hdf", ".h5ad")
_TIFF = (".tif", ".tiff")
_IMAGES = (".png", ".npy", *_TIFF)
_ZARR_METADATA = ("zarr.json", ".zarray", ".zgroup")


class Place(NamedTuple):
    """FILE or FILE:COLUMN."""

    name: str
    column: str | None = None

    def __str__(self) -> str:
        return self.name if self.column is None else f"{self.name}:{self.column}"

    @property
    def path(self) -> Path:
        return Path(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_zarr(self) -> bool:
        return any((self.path / name).is_file() for name in _ZARR_METADATA)

    @property
    def is_image_folder(self) -> bool:
        if not self.path.is_dir() or self.is_zarr:
            return False
        return self.suffix not in _PARQUET and not any(self.path.glob("*.parquet"))


def locate(word: str) -> Place | None:
    """Files and columns may both have colons in their names, so the longest file name wins."""
    if os.path.exists(word):
        return Place(word)
    for at in reversed(range(len(word))):
        if word[at] == ":" and os.path.exists(word[:at]):
            return Place(word[:at], word[at + 1 :])
    return None


def read(
    database: Database,
    place: Place,
    dialect: text.Dialect,
    ids: str | None,
    wanted: Collection[str],
) -> Array | Table:
    """`wanted` are all the columns that the user named in this file."""
    try:
        return _read(database, place, dialect, ids, wanted)
    except UnicodeError:
        encoding = (dialect.encoding or "UTF-8").removesuffix("-sig")
        raise ValueError(
            f"{place.name} is not {encoding} text; pass its --encoding, such as cp1252 or "
            "utf-16, or if it is not text, see --help for the formats and their suffixes"
        ) from None
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # each library has its own kinds for a damaged file
        raise ValueError(f"{place.name}: {error}") from error


def _read(
    database: Database,
    place: Place,
    dialect: text.Dialect,
    ids: str | None,
    wanted: Collection[str],
) -> Array | Table:
    path, (name, column), suffix = place.path, place, place.suffix
    if place.is_zarr:
        import zarr

        root = zarr.open(zarr.storage.LocalStore(path, read_only=True), mode="r")
        return stores.read_group(database, root, name, "Zarr", column, ids)
    if suffix in _HDF5:
        import h5py

        return stores.read_group(database, h5py.File(path, "r"), name, "HDF5", column, ids)
    if suffix == ".npz":
        return stores.read_group(database, np.load(path), name, "NumPy", column, ids)
    if suffix in _PARQUET or path.is_dir():
        return parquet.read_parquet(database, path, name)
    if suffix == ".npy":
        return stores.read_npy(path, name)
    if suffix == ".png":
        return images.read_png(path, name)
    if suffix in _TIFF:
        return images.read_tiff(path, name)
    if suffix in (".jpg", ".jpeg"):
        raise ValueError("JPEG changes the values of pixels; save masks as PNG or TIFF")
    if not path.is_file():  # a pipe can be read only once
        with path.open("rb") as pipe, database.new_path().open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        path = Path(copy.name)
    return text.read_text(database, path, name, dialect, wanted)


def images_in(folder: Place) -> dict[str, Place]:
    """By name without the suffix, so that a PNG pairs with a TIFF."""
    found: dict[str, Place] = {}
    for path in sorted(folder.path.iterdir()):
        if path.suffix.lower() in _IMAGES and not path.name.startswith("."):
            if path.stem in found:
                raise ValueError(f"{found[path.stem]} and {path} have one name; keep one of them")
            found[path.stem] = Place(str(path), folder.column)
    if not found:
        others = counted(len(list(folder.path.iterdir())), "other file")
        raise ValueError(f"{folder.name} has no PNG, TIFF or .npy images, and {others}")
    return found
