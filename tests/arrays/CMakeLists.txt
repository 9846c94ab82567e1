find_package(HDF5 REQUIRED COMPONENTS C)

stimforge_tests(stimforge::arrays HDF5::HDF5)
