#!/usr/bin/env bash
# Cross-builds stimforge for Windows, runs the quick C++ tests under Wine, and makes and tries the zip.
# Usage: build.sh [libraries | program | test [CTEST ARGS] | zip]. Without a step it takes them all.
set -euo pipefail
cd "$(dirname "$0")/../.."
cache=${STIMFORGE_WINDOWS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/stimforge/windows}
folder=$PWD/build/windows
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export STIMFORGE_WINDOWS_PREFIX=$cache/usr
# Wine reads file names in the locale's encoding. The overrides keep it from asking for .NET and adding menu entries.
export LC_ALL=C.UTF-8 WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=d"

libraries() {
  tools/windows/libraries.sh "$cache" runtime zlib \
    libeigen3-dev libboost1.83-dev nlohmann-json3-dev libcli11-dev doctest-dev rapidjson-dev libstb-dev libutfcpp-dev \
    onetbb opencv embree pugixml assimp openblas lapack openssl curl fmtlib simdjson tomlplusplus libyaml \
    expat utf8proc libzip libisal libjpeg-turbo libpng1.6 giflib libwebp tiff lcms2 libexif fftw3
}

build() {
  libraries
  # Wine otherwise starts all its services again for each test. They end a minute after the last one.
  mkdir -p "$WINEPREFIX"
  wineserver --persistent=60 || true
  wineboot >/dev/null 2>&1
  [[ -f $folder/build.ninja ]] ||
    cmake -S . -B "$folder" -G Ninja --log-level=WARNING --toolchain "$PWD/tools/windows/stimforge.cmake" \
      -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DSTIMFORGE_{INSTALL,MATLAB_FILES,HEIF}=OFF
  cmake --build "$folder" --parallel "$jobs" --target "$@"
}

run_tests() {
  build stimforge test_programs
  ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure --no-tests=error "$@"
}

make_zip() {
  build stimforge
  local name
  name=stimforge-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$folder/CMakeCache.txt")-windows-x64
  rm -rf "$folder/zip" "$folder/$name.zip"
  mkdir -p "$folder/zip/$name"
  x86_64-w64-mingw32-strip -o "$folder/zip/$name/stimforge.exe" "$folder/bin/stimforge.exe"
  cp LICENSE "$folder/zip/$name/LICENSE.txt"
  cp -r README.md docs "$STIMFORGE_WINDOWS_PREFIX/licences" "$folder/zip/$name"
  # These serve only the tests.
  rm "$folder/zip/$name"/licences/{doctest-dev,fftw3}.txt
  (cd "$folder/zip" && zip -qr9 "../$name.zip" "$name")
  try_zip "$name"
  echo "Made $folder/$name.zip"
}

# As a user would, in a folder whose name has spaces and accents.
try_zip() (
  coco=$(realpath -m "${STIMFORGE_SHARED:-../shared}/coco")
  place="$folder/zip/Études de l'été"
  unzip -q "$folder/$1.zip" -d "$place"
  cd "$place"
  wine "$1/stimforge.exe" demo --out démo
  if [[ ! -d $coco ]]; then
    echo "There are no photos in $coco, so only the demo was made." >&2
    return
  fi
  cp -rL "$coco" "mes données"
  for recipe in contexts styles; do
    wine "$1/stimforge.exe" generate $recipe --annotations 'mes données\instances.json' --images 'mes données\images' \
      --out "résultats\\$recipe"
    wine "$1/stimforge.exe" verify "résultats\\$recipe"
  done
)

step=${1:-all}
shift || true
case $step in
  libraries) libraries ;;
  program) build stimforge ;;
  test) run_tests "$@" ;;
  zip) make_zip ;;
  all) make_zip; run_tests ;;
  *) sed -n 's/^# Usage/Usage/p' "$0" >&2; exit 2 ;;
esac
