find_package(CURL 7.85 REQUIRED)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)

stimforge_module(dataset PUBLIC stimforge::io PRIVATE OpenCV::imgproc simdjson::simdjson TBB::tbb CURL::libcurl PkgConfig::yaml)
