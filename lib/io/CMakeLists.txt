find_package(PNG REQUIRED)
find_package(GIF 5.1 REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libisal lcms2 libexif libtiff-4>=4.5 libwebp libwebpdemux)
if(STIMFORGE_HEIF)
  pkg_check_modules(heif REQUIRED IMPORTED_TARGET libheif>=1.13)
  set(optional_libraries PkgConfig::heif)
  set(left_out .*left_out)
else()
  set(left_out codecs/heif_decoder)
endif()

stimforge_module(io WITHOUT ${left_out}
  PUBLIC stimforge::core
  PRIVATE ${optional_libraries} JPEG::JPEG PNG::PNG GIF::GIF PkgConfig::codecs OpenCV::imgproc simdjson::simdjson
          tomlplusplus::tomlplusplus OpenSSL::Crypto Boost::headers)
