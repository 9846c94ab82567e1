"""Networks as observers: a layer's response to each stimulus, ready for `stimforge.decode`."""

from importlib.util import find_spec

if not all(map(find_spec, ("torch", "torchvision", "timm"))):
    raise ImportError("stimforge.networks needs torch, torchvision and timm: install stimforge's 'networks' extra")

from .layers import IT_LAYERS
from .network import Network
from .zoo import load

__all__ = ["IT_LAYERS", "Network", "load"]
