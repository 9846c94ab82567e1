find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)
# glibc has it built in, but conda's header names a library of its own.
find_package(Iconv REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal lcms2 libexif libtiff-4>=4.5 libwebp libwebpdemux libheif>=1.13)

stimforge_module(io
  PUBLIC stimforge::core
  PRIVATE JPEG::JPEG PNG::PNG GIF::GIF PkgConfig::codecs OpenCV::imgproc simdjson::simdjson
          tomlplusplus::tomlplusplus Iconv::Iconv OpenSSL::Crypto)
