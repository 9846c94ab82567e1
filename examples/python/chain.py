"""Usage: chain.py IMAGE MASK OUT. Applies an operator, and then a chain with a step written in Python."""

import sys

import numpy as np
import stimforge as sf
from numpy.typing import NDArray


def invert(image: NDArray[np.float32]) -> NDArray[np.float32]:
    return 255 - image


image, mask = sf.read_image(sys.argv[1]), sf.read_mask(sys.argv[2])
blurred = sf.ops.blur(image, mask, region="context", sigma="0.1deg")

chain = sf.Chain(["gray", "invert region=object"], operators={"invert": invert})
sf.write_png(sys.argv[3], chain(blurred, mask))
