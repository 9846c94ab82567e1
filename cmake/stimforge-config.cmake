include(CMakeFindDependencyMacro)
find_dependency(fmt)
include("${CMAKE_CURRENT_LIST_DIR}/OpenCV.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/stimforge-targets.cmake")
