find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
if(STIMFORGE_MATLAB_FILES)
  # Not through pkg-config, since conda's HDF5 has no file for it.
  find_package(HDF5 REQUIRED COMPONENTS C GLOBAL)
  # It passes on how HDF5 itself was built, which would not fit the precompiled headers.
  list(FILTER HDF5_DEFINITIONS EXCLUDE REGEX FORTIFY)
  list(TRANSFORM HDF5_DEFINITIONS REPLACE "^-D" "")
  set_property(TARGET HDF5::HDF5 PROPERTY INTERFACE_COMPILE_DEFINITIONS ${HDF5_DEFINITIONS})
  find_library(MATIO_LIBRARY matio REQUIRED)
  find_path(MATIO_INCLUDE_DIR matio.h REQUIRED)
  include_directories(SYSTEM "${MATIO_INCLUDE_DIR}")
  set(optional_libraries "${MATIO_LIBRARY}" HDF5::HDF5)
  set(left_out .*left_out)
else()
  set(left_out hdf5 matlab5 matlab73 nwb)
endif()

stimforge_module(arrays WITHOUT ${left_out} PUBLIC stimforge::io
  PRIVATE ${optional_libraries} Eigen3::Eigen EXPAT::EXPAT PkgConfig::zip ZLIB::ZLIB simdjson::simdjson)
