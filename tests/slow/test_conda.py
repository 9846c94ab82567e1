import shutil

import pytest
from outside import check_programs, compiler_cache, repository_of_checkout, run


def test_the_environment_builds_tests_and_installs(tmp_path):
    if not shutil.which("micromamba"):
        pytest.skip("SKIPPED: micromamba is not installed")
    source, prefix = repository_of_checkout(tmp_path / "source"), tmp_path / "environment"
    run("micromamba", "create", "--yes", "--prefix", prefix, "--file", source / "environment.yml")

    def inside(*command):
        return run("micromamba", "run", "--prefix", prefix, *command, cwd=source, **compiler_cache(tmp_path))

    inside("cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DSTIMFORGE_PYTHON=ON")
    # Even where the system has the same libraries.
    assert "INCLUDE_DIR:PATH=/usr/" not in (source / "build/CMakeCache.txt").read_text()
    inside("cmake", "--build", "build")
    assert "100% tests passed" in inside("ctest", "--test-dir", "build", "--output-on-failure", "--no-tests=error")
    inside("cmake", "--install", "build", "--prefix", prefix)
    # Without activating it, as in a batch job.
    check_programs(prefix / "bin", tmp_path)
    assert f"{prefix}/lib/libopencv_core" in run("ldd", prefix / "bin/stimforge")
