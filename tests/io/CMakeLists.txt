find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
pkg_check_modules(writers REQUIRED IMPORTED_TARGET libwebp libwebpmux lcms2)
stimforge_tests(PNG::PNG TIFF::TIFF PkgConfig::writers)
