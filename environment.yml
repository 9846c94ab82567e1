# Builds and tests stimforge without root. docs/install.md has the commands.
name: stimforge
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - c-compiler
  - ccache
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  # Libraries
  - assimp
  - cli11
  - eigen
  - embree
  - expat
  - fmt
  - giflib
  - hdf5
  - isa-l
  - lcms2
  - libboost-devel
  - libcurl
  - libexif
  - libheif
  - libjpeg-turbo
  - libmatio
  - libopencv =4.*=headless*
  - libpng
  - libtiff
  - libutf8proc
  - libwebp-base
  - libzip
  - nlohmann_json
  - openblas
  - openssl
  - simdjson
  - tbb-devel
  - tomlplusplus
  - yaml
  - zlib
  # Python
  - python >=3.12
  - nanobind
  - numpy
  - pip
  - scikit-build-core
  # Tests
  - doctest
  - fftw
  - pandas
  - pytest
