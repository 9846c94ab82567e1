import shutil
from pathlib import Path

import pytest
from outside import check_programs, compiler_cache, repository_of_checkout, run


def small_libraries(folder):
    """Debian's Random123 and libcsv by themselves, so that the test needs no host but conda-forge."""
    shutil.copytree("/usr/include/Random123", folder / "Random123")
    shutil.copy("/usr/include/csv.h", folder)
    library = shutil.copy(next(Path("/usr/lib").glob("*/libcsv.so.3")), folder)
    return [
        "-DSTIMFORGE_FETCH_SMALL_LIBRARIES=OFF",
        f"-DRANDOM123_INCLUDE_DIR={folder}",
        f"-DCSV_INCLUDE_DIR={folder}",
        f"-DCSV_LIBRARY={library}",
    ]


def test_the_environment_builds_tests_and_installs(tmp_path):
    if not shutil.which("micromamba"):
        pytest.skip("SKIPPED: micromamba is not installed")
    source, prefix = repository_of_checkout(tmp_path / "source"), tmp_path / "environment"
    run("micromamba", "create", "--yes", "--prefix", prefix, "--file", source / "environment.yml")

    def inside(*command):
        return run("micromamba", "run", "--prefix", prefix, *command, cwd=source, **compiler_cache(tmp_path))

    inside(
        "cmake", "-S", ".", "-B", "build", "-G", "Ninja", "-DSTIMFORGE_PYTHON=ON", *small_libraries(tmp_path / "small")
    )
    # Even where the system has the same libraries.
    assert "INCLUDE_DIR:PATH=/usr/" not in (source / "build/CMakeCache.txt").read_text()
    inside("cmake", "--build", "build")
    assert "100% tests passed" in inside("ctest", "--test-dir", "build", "--output-on-failure", "--no-tests=error")
    inside("cmake", "--install", "build", "--prefix", prefix)
    # Without activating it, as in a batch job.
    check_programs(prefix / "bin", tmp_path)
    assert f"{prefix}/lib/libopencv_core" in run("ldd", prefix / "bin/stimforge")
