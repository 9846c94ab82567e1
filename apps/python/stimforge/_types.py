"""Types that several modules use."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
FilePath: TypeAlias = str | PathLike[str]
# Takes the steps done and their total, on any thread. It stops the work by raising.
Progress: TypeAlias = Callable[[int, int], object]
