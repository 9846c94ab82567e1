# The toolchain for stimforge itself. It is Clang, on MinGW-w64's headers and libraries, because GCC for Windows cannot
# choose vector instructions at run time.
include("${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_C_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CXX_COMPILER_TARGET x86_64-w64-mingw32)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

set(CMAKE_PREFIX_PATH /lib/x86_64-linux-gnu/cmake)  # Debian keeps the CMake files of Boost's headers there.

set(runtime "--sysroot=$ENV{STIMFORGE_WINDOWS_PREFIX}/../runtime/usr")
set(CMAKE_C_FLAGS_INIT "${runtime}")
# GCC's C++ library has thread-local variables only in the emulated form.
string(JOIN " " CMAKE_CXX_FLAGS_INIT "${runtime}" -femulated-tls
  -DCURL_STATICLIB -DUTF8PROC_STATIC -DXML_STATIC -DYAML_DECLARE_STATIC -DZIP_STATIC)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -pthread -fuse-ld=lld -L$ENV{STIMFORGE_WINDOWS_PREFIX}/lib")
# What the static libraries need in turn.
set(CMAKE_CXX_STANDARD_LIBRARIES "-lz -lpugixml -ltbb12 -lbcrypt -lcrypt32 -lsecur32 -liphlpapi -lws2_32 -lole32 -luuid")
