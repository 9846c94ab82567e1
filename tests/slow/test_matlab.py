"""The MATLAB functions, run in Octave. Their checks are in matlab/, and these give them their inputs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

# Any shell would run, expand or split some of this.
AWKWARD = 'Bär\'s "熊" $(touch ran) `touch ran`; %PATH% & !x [1]'


def octave(folder, check, package, **environment):
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "PACKAGE": str(package), "AWKWARD": AWKWARD, **environment}
    environment["CHECKS"] = str(Path(__file__).with_name("matlab"))
    code = f"addpath(getenv('PACKAGE'), getenv('CHECKS')); {check}(getenv('AWKWARD'))"
    scratch = folder / f"tmp {AWKWARD}"
    scratch.mkdir()
    command = ["octave-cli", "--norc", "--no-history", "--eval", code]
    result = subprocess.run(
        command, cwd=folder, env={**environment, "TMPDIR": str(scratch)}, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert not list(scratch.iterdir())
    assert not list(folder.rglob("ran"))


@pytest.mark.parametrize("check", ["check_apply", "check_imagesets", "check_decode", "check_other_commands"])
def test_in_octave(root, tmp_path, check):
    program = tmp_path / AWKWARD / "stimforge"
    program.parent.mkdir()
    program.symlink_to(root / "build/bin/stimforge")
    octave(tmp_path, check, root / "apps/matlab", STIMFORGE_PROGRAM=str(program), HOME=str(tmp_path))


def test_the_installed_functions_find_their_program(root, tmp_path):
    prefix = tmp_path / "my prefix"
    install = ["cmake", "--install", root / "build", "--component", "matlab", "--prefix", prefix]
    subprocess.run(install, check=True, capture_output=True)
    (prefix / "bin").mkdir()
    shutil.copy(root / "build/bin/stimforge", prefix / "bin")
    octave(tmp_path, "check_apply", prefix / "share/stimforge/matlab", STIMFORGE_PROGRAM="")
