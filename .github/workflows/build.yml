# Builds, tests and packages stimforge on all three systems. docs/install.md says which of these have been run.
name: build
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read

jobs:
  lint-and-test:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.system }}
    env:
      STIMFORGE_PACKAGES: conda
      MACOSX_DEPLOYMENT_TARGET: "13.3"
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: ./dev test
      - run: ./dev wheel
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Use the wheel without the libraries that built it
        shell: bash
        run: rm -rf ~/.cache/stimforge/conda && tools/wheel/check.sh
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl

  windows-native:
    runs-on: windows-2025
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: CLANG64
          update: true
          pacboy: >-
            clang:p cmake:p ninja:p pkgconf:p opencv:p tbb:p fmt:p eigen3:p boost:p nlohmann-json:p simdjson:p
            tomlplusplus:p cli11:p libjpeg-turbo:p libpng:p zlib:p libtiff:p libwebp:p giflib:p isa-l:p lcms2:p
            libexif:p libheif:p openssl:p libyaml:p libzip:p expat:p libutf8proc:p openblas:p embree:p assimp:p curl:p
            hdf5:p matio:p doctest:p fftw:p
      - run: cmake -S . -B build -G Ninja -DSTIMFORGE_INSTALL=OFF
      - run: cmake --build build --target stimforge test_programs
      - run: ctest --test-dir build --parallel 4 --output-on-failure --no-tests=error

  windows-zip:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD" && ./dev windows
      - uses: actions/upload-artifact@v4
        with:
          name: windows-zip
          path: build/windows/*.zip

  windows-zip-demo:
    needs: windows-zip
    runs-on: windows-2025
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: windows-zip
      - run: |
          Expand-Archive (Get-Item *.zip) -DestinationPath "études de vision"
          $program = Get-ChildItem -Recurse -Filter stimforge.exe
          & $program.FullName demo --out "études de vision/démo"
