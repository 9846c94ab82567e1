#!/usr/bin/env bash
# Builds stimforge's libraries for Windows, static and each at its smallest, from Debian 13's source packages.
# Usage: libraries.sh FOLDER [PACKAGE...]. They are installed in FOLDER/usr, and one that is there is not built again.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cache=$1
shift
prefix=$cache/usr
target=x86_64-w64-mingw32
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export STIMFORGE_WINDOWS_PREFIX=$prefix

# apt with lists of its own, so that the system's settings stay as they are and root is not needed.
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$cache/apt/cache" \
    -o APT::Sandbox::User="$(id -un)" "$@"
}

update_lists() {
  [[ -v lists_are_current ]] && return
  mkdir -p "$cache"/apt/{lists/partial,cache}
  local mirror
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' >"$cache/apt/mirrors"
  read -r mirror <"$cache/apt/mirrors" || { echo "apt knows no Debian mirror; run 'apt-get update'." >&2 && exit 1; }
  printf "%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main\n" deb deb-src \
    >"$cache/apt/sources.list"
  private_apt update
  lists_are_current=1
}

# with_cmake [OPTION...] builds the current folder, or the one that a -S among the options names.
with_cmake() {
  cmake -S . -B _build -G Ninja --toolchain "$here/toolchain.cmake" -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="${optimise:--O2} -DNDEBUG -w" \
    -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "$@"
  cmake --build _build --parallel "$jobs"
  cmake --install _build
}

build_onetbb() {
  # MinGW's GCC crashes on the first of these flags, and the others need a library of their own.
  sed -i 's/-fstack-clash-protection\|-fstack-protector-strong\|-D_FORTIFY_SOURCE=2//' cmake/compilers/GNU.cmake
  with_cmake -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
}

build_opencv() {
  with_cmake -DBUILD_LIST=core,imgproc -DCPU_BASELINE=SSE4_2 -DCPU_DISPATCH= -DOPENCV_GENERATE_SETUPVARS=OFF \
    -DBUILD_{TESTS,PERF_TESTS,EXAMPLES,opencv_apps,JAVA,ZLIB,TBB}=OFF -DCV_TRACE=OFF -DWITH_TBB=ON \
    -DWITH_{ADE,DIRECTML,DIRECTX,DSHOW,EIGEN,FFMPEG,FLATBUFFERS,GSTREAMER,IPP,ITT,JASPER,JPEG,LAPACK,MSMF}=OFF \
    -DWITH_{OBSENSOR,OPENCL,OPENEXR,OPENJPEG,PNG,PROTOBUF,QUIRC,TIFF,VTK,WEBP,WIN32UI,1394}=OFF \
    -DOPENCV_LIB_INSTALL_PATH=lib -DOPENCV_INCLUDE_INSTALL_PATH=include/opencv4 -DOPENCV_DLLVERSION= \
    -DENABLE_PRECOMPILED_HEADERS=OFF -DOPENCV_PYTHON_SKIP_DETECTION=ON -DENABLE_CCACHE=OFF
}

build_embree() {
  # Embree takes any compiler for Windows to be Microsoft's, and its flags for GCC are partly Linux's.
  sed -i 's/INCLUDE (msvc)/INCLUDE (gnu)/' CMakeLists.txt
  sed -i -e '/ -z \| -pie\|_FORTIFY_SOURCE/d' -e 's/-O3/-O2 -w/' common/cmake/gnu.cmake
  with_cmake -DEMBREE_STATIC_LIB=ON -DEMBREE_MAX_ISA=SSE2 -DEMBREE_TASKING_SYSTEM=TBB -DEMBREE_ZIP_MODE=OFF \
    -DEMBREE_{TUTORIALS,RAY_MASK}=OFF \
    -DEMBREE_GEOMETRY_{QUAD,CURVE,SUBDIVISION,USER,INSTANCE,INSTANCE_ARRAY,GRID,POINT}=OFF
}

build_pugixml() { with_cmake; }

build_assimp() {
  # Debian takes out the libraries that assimp bundles. Draco is not needed, and zlib's source has unzip.
  sed -i '/find_package(draco CONFIG\|{DRACO_LIBRARIES}\|FIND_PACKAGE(RapidJSON\|-static-libgcc/d' code/CMakeLists.txt
  echo 'target_precompile_headers(assimp PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<bits/stdc++.h$<ANGLE-R>>")' >>code/CMakeLists.txt
  unpack zlib
  cp -r "$cache/sources/zlib/contrib/minizip" contrib/unzip
  optimise="-O1 -isystem $prefix/include -isystem $prefix/include/utf8cpp -Wa,-mbig-obj" \
    with_cmake -DASSIMP_NO_EXPORT=ON -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,TESTS,ZLIB}=OFF \
    -DASSIMP_BUILD_{GLTF,OBJ,PLY,STL,FBX,COLLADA,3DS,OFF}_IMPORTER=ON -DASSIMP_BUILD_MINIZIP=ON \
    -DASSIMP_{WARNINGS_AS_ERRORS,INSTALL_PDB,BUILD_USE_CCACHE}=OFF
}

build_openblas() {
  local options=(CC=$target-gcc-posix HOSTCC=gcc CROSS=1 CROSS_SUFFIX=$target- BINARY=64 NOFORTRAN=1 NO_LAPACK=1
    NO_SHARED=1 BUILD_SINGLE=1 BUILD_DOUBLE=1 TARGET=NEHALEM DYNAMIC_ARCH=1 DYNAMIC_LIST=HASWELL NO_AVX512=1
    USE_THREAD=0 USE_LOCKING=1 NUM_THREADS=128 MAKE_NB_JOBS="$jobs" PREFIX="$prefix"
    COMMON_OPT="-O2 -w -Wa,-muse-unaligned-vector-move")
  make "${options[@]}" libs
  make "${options[@]}" install
}

# OpenBLAS usually has LAPACK inside, but Debian's source of it has none. This adds the routines that
# lib/stats/matrix.cpp names, and those that they call.
build_lapack() {
  local wanted source
  wanted=$(grep -o '^void d[a-z]*_' "$here/../../lib/stats/matrix.cpp" | sed 's/^void //; s/_$//')
  $target-gfortran-posix -O1 -c SRC/la_constants.f90 SRC/la_xisnan.F90
  while [[ $wanted ]]; do
    for source in $(for name in $wanted; do compgen -G "SRC/$name.[fF]*" || compgen -G "INSTALL/$name.f" || true; done); do
      $target-gfortran-posix -O1 -frecursive -c "$source"
    done
    printf '%s\n' $wanted >>tried
    wanted=$($target-nm -uj ./*.o | sed -n 's/_$//p' | sort -u | grep -vxFf tried || true)
  done
  $target-ar rcs "$prefix/lib/liblapack.a" ./*.o
  sed -i -e '/^Libs:/s/ -l.*/ -llapack -lopenblas -lgfortran -lquadmath/' -e '/^Libs.private/d' "$prefix/lib/pkgconfig/openblas.pc"
  cp "$($target-gfortran-posix -print-file-name=libgfortran.a)" "$prefix/lib"
}

build_openssl() {
  # Only hashes are taken from it. Downloads use Windows' own TLS.
  perl Configure mingw64 --prefix="$prefix" --libdir=lib CC=$target-gcc-posix AR=$target-ar RANLIB=$target-ranlib \
    RC=$target-windres CFLAGS=-O1 no-{apps,docs,tests,shared,module,dso,engine,legacy,autoload-config,autoerrinit,err} \
    no-{aria,bf,blake2,camellia,cast,chacha,cmac,cmp,cms,comp,ct,des,dh,dsa,ec,http,idea,md4,mdc2,ml-dsa,ml-kem} \
    no-{ocb,ocsp,poly1305,rc2,rc4,rmd160,scrypt,seed,siphash,siv,slh-dsa,sm2,sm3,sm4,sock,srp,ts,whirlpool,quic,ui-console}
  make build_generated
  make -j"$jobs" libcrypto.a libcrypto.pc exporters/libcrypto.pc
  install -D -m644 -t "$prefix/include/openssl" include/openssl/*.h
  install -m644 libcrypto.a "$prefix/lib"
  install -m644 exporters/libcrypto.pc "$prefix/lib/pkgconfig"
}

build_fmtlib() { with_cmake -DFMT_{TEST,DOC}=OFF; }
build_simdjson() { with_cmake -DSIMDJSON_EXCLUDE_IMPLEMENTATION=icelake; }
build_tomlplusplus() { with_cmake; }
build_libyaml() { with_cmake -DYAML_STATIC_LIB_NAME=yaml; describe yaml-0.1 yaml; }
build_expat() { with_cmake -S expat -DEXPAT_{BUILD_{TOOLS,EXAMPLES,TESTS,DOCS},SHARED_LIBS}=OFF; }
build_utf8proc() { with_cmake; }
build_fftw3() { optimise=-O0 with_cmake -DENABLE_FLOAT=ON -DBUILD_TESTS=OFF -DDISABLE_FORTRAN=ON; }
build_libjpeg_turbo() { with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF; }
build_libpng1_6() { with_cmake -DPNG_{SHARED,TESTS,TOOLS}=OFF; }
build_libwebp() { with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF; }
build_tiff() { with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -D{cxx,webp,libdeflate}=OFF; }
build_libzip() { with_cmake -DBUILD_{TOOLS,REGRESS,OSSFUZZ,EXAMPLES,DOC}=OFF -DENABLE_{OPENSSL,WINDOWS_CRYPTO}=OFF; }

build_curl() {
  optimise=-O1 with_cmake -DCURL_USE_SCHANNEL=ON -DHTTP_ONLY=ON -DCURL_USE_{LIBPSL,OPENSSL}=OFF \
    -DBUILD_{CURL_EXE,EXAMPLES,LIBCURL_DOCS,MISC_DOCS}=OFF -DENABLE_CURL_MANUAL=OFF
}

# describe PACKAGE LIBRARY writes the file that pkg-config looks for.
describe() {
  printf 'Name: %s\nDescription: %s\nVersion: %s\nCflags: -I%s\nLibs: -L%s -l%s\n' "$1" "$1" \
    "$(dpkg-parsechangelog -S Version)" "$prefix/include" "$prefix/lib" "$2" >"$prefix/lib/pkgconfig/$1.pc"
}

# with_sources NAME SOURCE... is for small C libraries without CMake files.
with_sources() {
  $target-gcc-posix -O2 -w -c "${@:2}"
  $target-ar rcs "$prefix/lib/lib$1.a" ./*.o
}

build_libisal() {
  make -f Makefile.unx -j"$jobs" arch=mingw units="crc igzip" CC=$target-gcc-posix AR=$target-ar AS=nasm lib
  cp bin/isa-l.a "$prefix/lib/libisal.a"
  install -D -m644 -t "$prefix/include/isa-l" include/*.h
  describe libisal isal
}

build_giflib() {
  with_sources gif {dgif_lib,egif_lib,gifalloc,gif_err,gif_font,gif_hash,quantize,openbsd-reallocarray}.c
  cp gif_lib.h "$prefix/include"
}

build_lcms2() {
  with_sources lcms2 -Iinclude src/*.c
  cp include/*.h "$prefix/include"
  describe lcms2 lcms2
}

build_libexif() {
  echo '#define GETTEXT_PACKAGE "libexif"' >config.h
  echo '#include <stdint.h>' >libexif/_stdint.h
  with_sources exif -I. libexif/{,*/}*.c
  install -D -m644 -t "$prefix/include/libexif" libexif/*.h
  describe libexif exif
}

# Headers alone are the same for every system, so Debian's packages of them serve as they are.
add_headers() {
  [[ -f $prefix/licences/$1.txt ]] && return
  update_lists
  mkdir -p "$cache/sources" "$prefix/licences"
  (cd "$cache/sources" && private_apt download "$1" && dpkg-deb --extract "$1"_*.deb "$cache")
  [[ $1 != doctest-dev ]] || sed -i "s|\"/usr|\"$prefix|" "$prefix"/lib/cmake/doctest/*.cmake
  cp "$prefix/share/doc/$1/copyright" "$prefix/licences/$1.txt"
}

# What stimforge is compiled and linked against. Debian 12's own C++ library misreads accents in file names.
add_runtime() {
  [[ -f $prefix/licences/gcc.txt ]] && return
  local package
  update_lists
  mkdir -p "$cache/sources" "$prefix/licences"
  cd "$cache/sources"
  for package in {gcc,g++}-mingw-w64-x86-64-posix gcc-mingw-w64-base mingw-w64-{common,x86-64-dev}; do
    private_apt download "$package"
    dpkg-deb --extract "$package"_*.deb "$cache/runtime"
  done
  cp "$cache/runtime/usr/share/doc/mingw-w64-common/copyright" "$prefix/licences/mingw-w64.txt"
  cp "$cache/runtime/usr/share/doc/gcc-mingw-w64-base/copyright" "$prefix/licences/gcc.txt"
}

# Debian has it ready, but among the headers of another MinGW than stimforge's.
add_zlib() {
  [[ -f $prefix/licences/zlib.txt ]] && return
  install -D -m644 -t "$prefix/include" /usr/$target/include/{zlib,zconf}.h
  install -D -m644 -t "$prefix/lib" /usr/$target/lib/libz.a
  mkdir -p "$prefix"/{licences,lib/pkgconfig}
  sed "s|^prefix=.*|prefix=$prefix|" /usr/$target/lib/pkgconfig/zlib.pc >"$prefix/lib/pkgconfig/zlib.pc"
  cp /usr/share/doc/libz-mingw-w64-dev/copyright "$prefix/licences/zlib.txt"
}

unpack() {
  [[ -d $cache/sources/$1 ]] && return
  update_lists
  (
    cd "$cache/sources"
    private_apt source --download-only --only-source "$1"
    dpkg-source --no-check --extract "$1"_*.dsc "$1"
  )
}

build() {
  local package=$1 log=$cache/sources/$1.log
  [[ -f $prefix/licences/$package.txt ]] && return
  echo "Building $package for Windows; the log is $log" >&2
  mkdir -p "$cache/sources" "$prefix"/{licences,include,lib/pkgconfig}
  unpack "$package" >"$log" 2>&1
  cd "$cache/sources/$package"
  "build_${package//[.-]/_}" >>"$log" 2>&1
  # It comes last, as it also marks the package as built.
  cp debian/copyright "$prefix/licences/$package.txt"
  cd "$cache"
  rm -rf "$cache/sources/$package"
}

for package in "$@"; do
  case $package in
    runtime | zlib) "add_$package" ;;
    *-dev) add_headers "$package" ;;
    *) build "$package" ;;
  esac
done
