"""Features and labels as the analysis takes them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from ._types import Array, FilePath
from .imageset import Imageset
from .tables import Columns, write_table

Labels: TypeAlias = FilePath | Columns | Sequence[str | int] | Array


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="stimforge-") as folder:
        yield Path(folder)


def numbers(values: ArrayLike) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"features must be numbers, not {array.dtype}")
    # The narrowest type that holds them, since one array of activations can fill the memory.
    kind = next((kind for kind in (np.uint8, np.float32) if np.can_cast(array.dtype, kind)), np.float64)
    return np.require(array, kind, ["C_CONTIGUOUS", "ALIGNED"])


def label_file(labels: Labels, scratch: Path) -> FilePath:
    if isinstance(labels, str | os.PathLike):
        return labels
    # A pandas Series has items too, but is one column.
    is_table = isinstance(labels, Mapping) or hasattr(labels, "columns")
    return write_table(scratch / "labels.csv", cast(Columns, labels) if is_table else {"category": labels})


def row_ids(labels: Labels | None) -> list[str]:
    """An array of an imageset's features has the rows of its manifest."""
    return list(labels.manifest["stimulus_id"]) if isinstance(labels, Imageset) else []


def assignments(columns: Mapping[str, str] | None) -> list[str]:
    return [f"{role}={name}" for role, name in (columns or {}).items()]
