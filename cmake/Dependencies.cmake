# Libraries that several layers use. One that a single layer needs is found in that layer's file.
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # Its core.h declares fmt::format only on request.
  set(fmt_definitions FMT_DEPRECATED_HEAVY_CORE)
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # conda-forge's assimp exports a zip_open and a zip_close of its own, and Linux takes the first that it finds.
  list(GET zip_LINK_LIBRARIES 0 libzip)
  target_link_options(PkgConfig::zip INTERFACE "LINKER:--push-state,--no-as-needed,${libzip},--pop-state")
endif()
find_package(JPEG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
include(cmake/OpenCV.cmake)

# OpenCV 5 moved contours and hulls out of imgproc. This gives its header and its target what they have in OpenCV 4.
if(EXISTS "${OPENCV_INCLUDE_DIR}/opencv2/geometry.hpp")
  find_library(OPENCV_geometry_LIBRARY opencv_geometry REQUIRED)
  stimforge_write_includes("${PROJECT_BINARY_DIR}/opencv4/opencv2/imgproc.hpp"
    "${OPENCV_INCLUDE_DIR}/opencv2/imgproc.hpp" "${OPENCV_INCLUDE_DIR}/opencv2/geometry.hpp")
  include_directories(BEFORE SYSTEM "${PROJECT_BINARY_DIR}/opencv4")
  target_link_libraries(OpenCV::imgproc INTERFACE "${OPENCV_geometry_LIBRARY}")
endif()
