# Libraries that several layers use. One that a single layer needs is found in that layer's file.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Its core.h declares fmt::format only on request.
  set(fmt_definitions FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(TBB REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
include(cmake/OpenCV.cmake)
