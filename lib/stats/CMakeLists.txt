find_package(Boost 1.74 REQUIRED CONFIG)
pkg_check_modules(algebra REQUIRED IMPORTED_TARGET openblas lapacke cminpack)

stimforge_module(stats PUBLIC stimforge::core Eigen3::Eigen PRIVATE PkgConfig::algebra Boost::headers)
