"""repair.py WHEEL FOLDER copies a wheel's libraries into it, with their licences, from the conda environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

LARGEST_WHEEL = 80_000_000
C_LIBRARY = re.compile(r"lib(c|m|mvec|dl|rt|pthread|resolv|util)\.so")
# The run-time libraries of GCC are under the GPL with an exception for the programs that use them.
STRONG_COPYLEFT = re.compile(r"(?<!L)GPL(?!.*exception)")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def rely_only_on_the_c_library() -> None:
    """auditwheel expects every Linux to have X11, Expat and our libstdc++, and has no option against that."""
    path = Path(str(files("auditwheel") / "policy/manylinux-policy.json"))
    policies = json.loads(path.read_text())
    for policy in policies:
        policy["lib_whitelist"] = [name for name in policy["lib_whitelist"] if C_LIBRARY.match(name)]
        for versions in policy["symbol_versions"].values():
            for library in set(versions) - {"GLIBC"}:
                del versions[library]
    path.write_text(json.dumps(policies))


def keep_the_cxx_library_private(wheel: Path, scratch: Path) -> None:
    """NumPy and PyTorch load the system's libstdc++. Two versions that met in one process would share their state."""
    (library,) = wheel.glob("stimforge.libs/libstdc++*")
    listing = subprocess.check_output(
        ["nm", "--dynamic", "--defined-only", "--format=just-symbols", library], text=True
    )
    names = {line.split("@")[0] for line in listing.splitlines() if line.startswith("_")}
    renaming = scratch / "symbols.txt"
    renaming.write_text("".join(f"{name} {name}_stimforge\n" for name in sorted(names)))
    for path in wheel.rglob("*"):
        if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
            run("patchelf", "--rename-dynamic-symbols", renaming, path)


def empty_the_unicode_tables(wheel: Path) -> None:
    """libcurl brings in 13 MB of them for the domain names of cookies, and stimforge takes no cookies."""
    for library in wheel.glob("stimforge.libs/libicudata*"):
        version = library.name.split(".so.")[1].split(".")[0]
        compile_it = ["cc", "-shared", "-xc", "-", f"-Wl,-soname,{library.name}", "-o", str(library)]
        subprocess.run(compile_it, input=f"const char icudt{version}_dat[64] = {{0}};", text=True, check=True)


def repair(plain: str, scratch: Path) -> tuple[Path, Path]:
    """Returns the repaired wheel, unpacked, and the folder of its libraries."""
    if sys.platform == "darwin":
        run("delocate-wheel", "--wheel-dir", scratch, plain)
    else:
        rely_only_on_the_c_library()
        # conda's start-up code asks for SSE4.2, which processors have had since 2011.
        run("auditwheel", "repair", "--disable-isa-ext-check", "--strip", "--wheel-dir", scratch, plain)
    run("wheel", "unpack", "--dest", scratch, *scratch.glob("*.whl"))
    (wheel,) = (path for path in scratch.iterdir() if path.is_dir())
    if sys.platform == "darwin":
        return wheel, wheel / "stimforge/.dylibs"
    empty_the_unicode_tables(wheel)
    keep_the_cxx_library_private(wheel, scratch)
    return wheel, wheel / "stimforge.libs"


def packages_in(libraries: Path) -> list[dict[str, Any]]:
    """The conda packages that the copied libraries come from, and those whose headers are compiled in."""
    records = [json.loads(path.read_text()) for path in Path(os.environ["CONDA_PREFIX"], "conda-meta").glob("*.json")]
    owners = {file: record for record in records for file in record["files"]}
    names = {"cli11", "eigen", "libboost-headers", "nlohmann_json"}
    for library in libraries.iterdir():
        names.add(owners["lib/" + re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)]["name"])
    return sorted((record for record in records if record["name"] in names), key=lambda record: record["name"])


def add_licences(wheel: Path, libraries: Path) -> None:
    folder = next(wheel.glob("*.dist-info")) / "licenses/libraries"
    folder.mkdir()
    lines = ["These are conda-forge's builds. Each one's recipe, in its feedstock there, names its source code.\n"]
    for package in packages_in(libraries):
        name, licence = package["name"], package["license"]
        if all(STRONG_COPYLEFT.search(choice) for choice in licence.split(" OR ")):
            raise SystemExit(f"The wheel would hold {name}, which is under {licence}.")
        lines.append(f"{name} {package['version']} ({package['build']}): {licence}")
        texts = Path(package["extracted_package_dir"], "info/licenses")
        if texts.is_dir():
            shutil.copytree(texts, folder / name)
        else:
            # GCC's libraries install theirs.
            (text,) = (file for file in package["files"] if file.startswith("share/licenses/"))
            shutil.copy(Path(os.environ["CONDA_PREFIX"], text), folder / name)
    (folder / "README.txt").write_text("\n".join(lines) + "\n")
    shutil.copy(
        next(Path(sys.prefix).glob("lib/*/site-packages/nanobind-*.dist-info/licenses/LICENSE")), folder / "nanobind"
    )


def main(plain: str, folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        unpacked, libraries = repair(plain, Path(scratch))
        (repaired,) = Path(scratch).glob("*.whl")
        add_licences(unpacked, libraries)
        Path(folder).mkdir(exist_ok=True)
        run("wheel", "pack", "--dest-dir", folder, unpacked)
    size = Path(folder, repaired.name).stat().st_size
    if size > LARGEST_WHEEL:
        raise SystemExit(f"The wheel has {size / 1e6:.0f} MB, over the limit of {LARGEST_WHEEL / 1e6:.0f} MB.")
    print(f"{Path(folder, repaired.name)} has {size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main(*sys.argv[1:])
