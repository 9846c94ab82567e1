# These tests write their own MATLAB and HDF5 files.
if(NOT STIMFORGE_MATLAB_FILES)
  return()
endif()
find_package(ZLIB REQUIRED)

stimforge_tests(stimforge::arrays HDF5::HDF5 PkgConfig::zip ZLIB::ZLIB)
