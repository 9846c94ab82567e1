pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
find_package(embree 3 REQUIRED)

stimforge_module(render PUBLIC stimforge::io PRIVATE PkgConfig::assimp embree Eigen3::Eigen OpenCV::imgproc TBB::tbb)
