pkg_check_modules(array_formats REQUIRED IMPORTED_TARGET hdf5 matio)

stimforge_module(arrays PUBLIC stimforge::io PRIVATE PkgConfig::array_formats)
