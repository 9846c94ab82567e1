#!/usr/bin/env bash
# Makes dist/stimforge-*.whl, with every library inside it. ./dev runs this in the conda environment, whose libraries
# need only an old C library and come with their licences.
set -euo pipefail
cd "$(dirname "$0")/../.."
dist=$PWD/dist work=$PWD/build/wheel
[[ -d $work/venv ]] || python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet -r tools/requirements-wheel.txt
export PATH=$work/venv/bin:$PATH CCACHE_BASEDIR=$work/source

rm -rf "$work/source" "$work/plain" && mkdir "$work/source"
git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf - | tar -xf - -C "$work/source"
# libheif is left out, since it brings in x265, which is under the GPL.
pip wheel --verbose --no-deps --no-build-isolation --wheel-dir "$work/plain" "$work/source" --config-settings build-dir=build \
  --config-settings cmake.define.STIMFORGE_HEIF=OFF --config-settings cmake.define.CMAKE_CXX_COMPILER_LAUNCHER=ccache
python tools/wheel/repair.py "$work"/plain/*.whl "$dist"
