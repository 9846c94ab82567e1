pkg_check_modules(array_formats REQUIRED IMPORTED_TARGET hdf5 matio)

stimforge_tests(stimforge::arrays PkgConfig::array_formats)
