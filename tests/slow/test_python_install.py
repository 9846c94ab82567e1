import os
import shutil
import sys
import zipfile

import pytest
from outside import check_programs, compiler_cache, repository_of_checkout, run

# A build folder named as the checkout's gives the same compiler commands, and so the same cache entries.
SETTINGS = [
    "--config-settings=build-dir=build",
    f"--config-settings=cmake.define.STIMFORGE_WERROR={os.environ.get('STIMFORGE_WERROR', 'OFF')}",
]

USE = """
import importlib.metadata, pathlib, sys
import numpy as np, stimforge as sf
package = pathlib.Path(sf.__file__).parent
assert package.is_relative_to(sys.prefix)
assert all((package / name).exists() for name in ("ops.pyi", "_native.pyi", "py.typed"))
assert sf.__version__ == importlib.metadata.version("stimforge")
assert (sf.ops.fill(np.zeros((9, 9), np.uint8), np.eye(9), region="object") == 128 * np.eye(9)).all()
assert sf.decode("plain_set", decoder="ridge").accuracy == 1
try:
    import stimforge.networks
except ImportError as error:
    print(error)
"""


@pytest.fixture
def source(tmp_path):
    return repository_of_checkout(tmp_path / "source")


@pytest.fixture
def pip(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv")

    def run_pip(*arguments, **options):
        return run(tmp_path / "venv/bin/pip", *arguments, TMPDIR=tmp_path, **compiler_cache(tmp_path), **options)

    return run_pip


def check_installed(source, folder):
    shutil.rmtree(source)
    check_programs(folder / "venv/bin", folder)
    assert "'networks' extra" in run(folder / "venv/bin/python", "-c", USE, cwd=folder)


def test_pip_install_from_a_checkout(pip, source, tmp_path):
    pip("install", *SETTINGS, ".", cwd=source)
    check_installed(source, tmp_path)


def test_pip_install_from_git(pip, source, tmp_path):
    pip("install", *SETTINGS, f"git+{source.as_uri()}")
    check_installed(source, tmp_path)


def test_a_wheel(pip, source, tmp_path):
    pip("wheel", *SETTINGS, "--no-deps", "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("stimforge-*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith((".hpp", ".a", ".cmake", ".pyc"))]
    pip("install", wheel)
    check_installed(source, tmp_path)


def test_a_missing_package_is_named(pip, source):
    with open(source / "tools/packages.txt", "a") as packages:
        packages.write("build libnot-installed-dev\n")
    # With nowhere to look, pkg-config finds no library.
    failed = pip("install", source, check=False, PKG_CONFIG_LIBDIR=source)
    assert failed.returncode != 0
    assert "sudo apt-get install libnot-installed-dev\n" in failed.stdout
    assert "system libraries, which pip cannot install" in failed.stdout
