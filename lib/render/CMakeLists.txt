pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
find_package(embree REQUIRED)

stimforge_module(render
  PUBLIC stimforge::io
  PRIVATE PkgConfig::assimp Eigen3::Eigen OpenCV::imgproc nlohmann_json::nlohmann_json TBB::tbb embree)
set_source_files_properties(tracer.cpp PROPERTIES COMPILE_DEFINITIONS STIMFORGE_EMBREE=${embree_VERSION_MAJOR})
