stimforge_module(manipulations PUBLIC stimforge::operator stimforge::render PRIVATE stimforge::spectral OpenCV::imgproc TBB::tbb)

# FAMILY/NAME.cpp defines `Operator declare_NAME()`. Code that operators share lives in FAMILY/support/.
file(GLOB operator_files CONFIGURE_DEPENDS */*.cpp)
foreach(file IN LISTS operator_files)
  cmake_path(GET file STEM name)
  string(APPEND declarations "Operator declare_${name}();\n")
  string(APPEND additions "  registry.add(declare_${name}());\n")
endforeach()
configure_file(builtin.cpp.in builtin.cpp @ONLY)
target_sources(stimforge_manipulations PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/builtin.cpp")
