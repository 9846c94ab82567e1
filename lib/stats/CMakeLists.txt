pkg_check_modules(algebra REQUIRED IMPORTED_TARGET openblas)

stimforge_module(stats HEADERS matrices PUBLIC stimforge::core Eigen3::Eigen PRIVATE PkgConfig::algebra Boost::headers)
