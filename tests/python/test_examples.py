import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import stimforge as sf

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_chain(mask, tmp_path):
    files = [tmp_path / f"{name}.png" for name in ("image", "mask", "out")]
    sf.write_png(files[0], np.full(mask.shape, 55, np.uint8))
    sf.write_png(files[1], mask * np.uint8(255))
    output_of(sys.executable, EXAMPLES / "python/chain.py", *files)
    assert (sf.read_image(files[2]) == np.where(mask, 200, 55)).all()


def test_imageset(recipe, photos, tmp_path):
    printed = output_of(sys.executable, EXAMPLES / "python/imageset.py", recipe, photos, tmp_path)
    assert ["full", "1.000000"] in [line.split()[1:3] for line in printed.splitlines()]


def test_cpp(photos, tmp_path):
    printed = output_of(os.environ["STIMFORGE_CPP_EXAMPLE"], EXAMPLES / "cpp/recipe.toml", photos, tmp_path)
    assert printed == "object 200, context 50\n36 stimuli\n"
    made = sf.Imageset(tmp_path)
    assert np.abs(made.image(1) - made.image(0) / 2).max() <= 0.5
