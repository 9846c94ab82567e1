pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
if(STIMFORGE_DOWNLOADS)
  find_package(CURL 7.85 REQUIRED)
  set(optional_libraries CURL::libcurl)
  set(left_out .*left_out)
else()
  set(left_out download/http)
endif()

stimforge_module(dataset WITHOUT ${left_out} PUBLIC stimforge::io
  PRIVATE ${optional_libraries} OpenCV::imgproc simdjson::simdjson TBB::tbb PkgConfig::yaml)
