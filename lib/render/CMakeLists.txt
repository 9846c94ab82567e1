if(STIMFORGE_RENDERING)
  pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
  find_package(embree REQUIRED)
  add_compile_definitions(STIMFORGE_EMBREE=${embree_VERSION_MAJOR})
  set(optional_libraries PkgConfig::assimp embree)
  set(left_out .*left_out)
else()
  set(left_out tracer import/.*)
endif()

stimforge_module(render WITHOUT ${left_out} PUBLIC stimforge::io
  PRIVATE ${optional_libraries} Eigen3::Eigen OpenCV::imgproc nlohmann_json::nlohmann_json TBB::tbb)
