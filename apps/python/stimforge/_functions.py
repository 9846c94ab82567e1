"""Python functions as operators."""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _pixels
from ._native import Error, UsageError
from ._types import Array

Function: TypeAlias = Callable[..., ArrayLike]


class Operator:
    """Calls a user's function with the inputs that its parameters name."""

    def __init__(self, name: str, function: Function) -> None:
        if not re.fullmatch("[a-z][a-z0-9_]*", name):
            raise UsageError(f"an operator's name takes lower-case letters, digits and underscores, not {name!r}")
        if not callable(function):
            raise TypeError(f"a step must be text or a function, not {function!r}")
        self.name = name
        self.function = function
        try:
            parameters = list(inspect.signature(function).parameters)[1:]
        except ValueError:  # Compiled functions may have no signature.
            parameters = []
        self.takes_mask = "mask" in parameters
        self.is_random = "rng" in parameters

    def __call__(self, image: Array, mask: Array | None, seed: int) -> Array:
        # Other conditions may share these pixels.
        for array in (image, mask):
            if array is not None:
                array.flags.writeable = False
        inputs: dict[str, object] = {}
        if self.takes_mask:
            inputs["mask"] = mask
        if self.is_random:
            inputs["rng"] = np.random.default_rng(seed)
        result = np.asarray(self.function(image, **inputs))
        if result.dtype.kind not in "iuf":
            raise Error(f"{self.name}: it must return an array of numbers, not of {result.dtype}")
        return _pixels.packed(result)


def as_operators(functions: Mapping[str, Function] | None) -> dict[str, Operator]:
    """The library only borrows these, so keep the result for as long as it may call them."""
    return {name: Operator(name, function) for name, function in (functions or {}).items()}
