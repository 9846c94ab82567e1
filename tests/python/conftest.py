import os
import subprocess

import numpy as np
import pytest
import stimforge as sf

RECIPE = """
[select]
per_category = "all"

[frame]
size = 64
color = "gray"

[conditions]
full = []
blurred = ["blur sigma=1px"]
shuffled = ["jigsaw region=image tile=8px"]
"""


@pytest.fixture(scope="session")
def program():
    def run(*arguments):
        result = subprocess.run([os.environ["STIMFORGE_PROGRAM"], *map(str, arguments)], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


@pytest.fixture
def image():
    return np.random.default_rng(0).integers(0, 256, (192, 208, 3), np.uint8)


@pytest.fixture
def mask():
    y, x = np.ogrid[:192, :208]
    return ((x - 100) / 40) ** 2 + ((y - 90) / 28) ** 2 < 1


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """Noisy gratings, whose orientation is the category."""
    folder = tmp_path_factory.mktemp("photos")
    random = np.random.default_rng(1)
    y, x = np.mgrid[:64, :64]
    for category, phase in {"across": y, "down": x, "slanted": x + y}.items():
        (folder / category).mkdir()
        for number in range(6):
            sf.write_png(
                folder / category / f"{number}.png", 128 + 60 * np.sin(phase / 3) + random.normal(0, 20, x.shape)
            )
    return folder


@pytest.fixture(scope="session")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "recipe.toml"
    path.write_text(RECIPE)
    return path


@pytest.fixture(scope="session")
def stimuli(tmp_path_factory, photos, recipe):
    return sf.generate(recipe, tmp_path_factory.mktemp("set"), images=photos)
