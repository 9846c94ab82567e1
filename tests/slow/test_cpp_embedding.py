import shutil

import pytest
from outside import ROOT, check_programs, compiler_cache, repository_of_checkout, run, write_photos


def check_outside_project(folder, *settings):
    project = shutil.copytree(ROOT / "examples/cpp", folder / "project")
    run("cmake", "-S", project, "-B", folder / "build", "-G", "Ninja", *settings, **compiler_cache(folder))
    run("cmake", "--build", folder / "build", "--target", "my_lab", **compiler_cache(folder))
    printed = run(folder / "build/my_lab", project / "recipe.toml", write_photos(folder / "photos"), folder / "set")
    assert printed == "object 200, context 50\n24 stimuli\n"
    assert "dim region=image gain=0.5" in (folder / "set/recipe.toml").read_text()


@pytest.fixture
def installed(tmp_path):
    run("cmake", "--install", ROOT / "build", "--prefix", tmp_path / "first")
    return (tmp_path / "first").rename(tmp_path / "moved")


def test_find_package(installed, tmp_path):
    assert not [path for path in installed.rglob("*.cmake") if str(ROOT) in path.read_text()]
    check_programs(installed / "bin", tmp_path)
    check_outside_project(tmp_path, f"-DCMAKE_PREFIX_PATH={installed}")


def test_the_umbrella_header_uses_just_the_installed_ones(installed):
    folders = [installed / "include", "/usr/include/opencv4"]
    umbrella = installed / "include/stimforge/stimforge.hpp"
    used = run("g++", "-std=c++20", "-M", *(f"-I{folder}" for folder in folders), "-xc++", umbrella).split()
    assert {name for name in used if name.startswith(str(installed))} == set(map(str, installed.rglob("*.hpp")))


def test_fetch_content(tmp_path):
    source = repository_of_checkout(tmp_path / "source")
    check_outside_project(tmp_path, f"-DSTIMFORGE_GIT_URL={source.as_uri()}")


def test_deb(tmp_path):
    run("cpack", "--config", ROOT / "build/CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("stimforge_*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert all(library in needs for library in ("libopencv-core", "libtomlplusplus", "libhdf5", "libembree"))
    assert "Inst stimforge" in run("apt-get", "install", "--simulate", package)
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_programs(tmp_path / "root/usr/bin", tmp_path)
    check_outside_project(tmp_path, f"-DCMAKE_PREFIX_PATH={tmp_path / 'root/usr'}")
