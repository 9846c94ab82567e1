"""What the tests of installing and embedding share."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import stimforge as sf

ROOT = Path(__file__).resolve().parents[2]


def run(*command, cwd=None, check=True, **environment):
    """Runs a command as a user would: with no path into the checkout."""
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    inherited.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
    changes = {name: str(value) for name, value in environment.items()}
    words = list(map(str, command))
    result = subprocess.run(
        words, cwd=cwd, env=inherited | changes, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert not check or result.returncode == 0, result.stdout[-6000:]
    return result.stdout if check else result


def repository_of_checkout(folder):
    """A git repository of the checkout's files as they are now, committed or not."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--message=Snapshot", cwd=folder)
    return folder


def compiler_cache(base):
    """Settings with which a build under `base` reuses what the checkout's own build compiled."""
    # pip would call the compiler g++, which ccache tells from c++.
    return {"CXX": "c++", "CCACHE_BASEDIR": base, "CMAKE_CXX_COMPILER_LAUNCHER": shutil.which("ccache") or ""}


def write_photos(folder):
    """Two categories of six gratings, as <category>/<file>."""
    for category, phase in zip(("across", "down"), np.mgrid[:64, :64], strict=True):
        (folder / category).mkdir(parents=True)
        for number in range(6):
            sf.write_png(folder / category / f"{number}.png", 128 + (40 + 9 * number) * np.sin(phase / 3))
    return folder


def check_programs(folder, scratch):
    """That stimforge runs from this folder."""
    recipe = scratch / "plain.toml"
    recipe.write_text('[frame]\nsize = 64\n[conditions]\nfull = []\nblurred = ["blur"]\n')
    run(
        folder / "stimforge",
        "generate",
        recipe,
        "--images",
        write_photos(scratch / "plain"),
        "--out",
        scratch / "plain_set",
    )
    assert "accuracy 1" in run(
        folder / "stimforge", "decode", scratch / "plain_set", "--rule=hard", "--out", scratch / "decoded"
    )
