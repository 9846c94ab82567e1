"""Arrays as the library takes them. One that is already so is not copied."""

import numpy as np
from numpy.typing import ArrayLike

from ._native import Error
from ._types import Array

WHITE = 255


def as_image(image: ArrayLike) -> Array:
    # NumPy would take a palette's indices for gray levels, and HSV or LAB for RGB.
    mode = getattr(image, "mode", None)
    if isinstance(mode, str) and mode not in ("L", "RGB", "F"):
        raise Error(f"the image's mode is {mode}; convert it to L or RGB first")
    array = np.asarray(image)
    if array.dtype != np.uint8 and array.dtype.kind != "f":
        raise TypeError(f"an image must be an array of uint8 or floats, not {array.dtype}")
    return array


def packed(image: Array) -> Array:
    array = np.ascontiguousarray(image, np.uint8 if image.dtype == np.uint8 else np.float32)
    return array if array.flags.aligned else array.copy()


def gray_levels(image: Array, white: float | None) -> Array:
    """The pixels of `as_image`, from 0 to 255."""
    if white is None:
        # One pixel above 1 spares the look at all the others.
        if image.dtype.kind == "f" and image.size and image.flat[image.size // 2] <= 1 and 0 < image.max() <= 1:
            raise Error(
                "no pixel is above 1, but gray levels run to 255: pass white=1, or white=255 if it is that dark"
            )
        return packed(image)
    if white == WHITE:
        return packed(image)
    if image.dtype == np.uint8 or not white > 0:
        raise Error(f"white is {white}, but must be 255 for uint8 pixels, and above 0 for floats")
    return np.multiply(image, WHITE / white, dtype=np.float32, order="C")


def like(levels: Array, image: Array, white: float | None) -> Array:
    """Undoes `gray_levels`."""
    if white is not None and white != WHITE:
        levels *= white / WHITE
    if image.ndim > levels.ndim:
        levels = levels[..., np.newaxis]
    return levels.astype(image.dtype, copy=False)


def mask_levels(mask: ArrayLike | None) -> Array | None:
    if mask is None:
        return None
    array = np.asarray(mask)
    if array.dtype.kind == "f":
        if not (array.min() >= 0 and array.max() <= 1):
            raise Error("a mask of floats must run from 0 to 1")
    elif array.dtype.kind == "b":
        array = array.view(np.uint8)
    elif array.dtype.kind not in "iu":
        raise TypeError(f"a mask must be an array of booleans, integers or floats, not {array.dtype}")
    elif array.dtype != np.uint8:
        array = (array if array.min() >= 0 and array.max() == WHITE else array != 0).astype(np.uint8)
    return packed(array)
