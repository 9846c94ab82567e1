cmake_minimum_required(VERSION 3.25)
project(stimforge VERSION 0.1.0 LANGUAGES C CXX)

option(STIMFORGE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STIMFORGE_PYTHON "Build the Python package in <build>/python" OFF)
option(STIMFORGE_INSTALL "Define the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(STIMFORGE_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Installed files must still find libraries that are outside the system's folders, as conda's are.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# CMake looks in /usr before a conda environment, and would pair the system's headers with the environment's libraries.
set(uses_conda_compiler OFF)
if(DEFINED ENV{CONDA_PREFIX})
  set(conda_prefix "$ENV{CONDA_PREFIX}")
  cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" NORMALIZE uses_conda_compiler)
  if(uses_conda_compiler)
    list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
  endif()
endif()

include(cmake/Sanitizers.cmake)
include(cmake/MissingPackages.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)
include(cmake/Precompiled.cmake)
include(cmake/Embed.cmake)

# Each layer may use only the ones before it.
foreach(layer lib/core lib/io lib/arrays lib/spectral lib/render lib/operator manipulations lib/dataset lib/selection
              lib/imageset lib/exports lib/features lib/stats lib/decode lib/behavior lib/report lib/study lib/audit
              apps/cli)
  add_subdirectory(${layer})
endforeach()

include(cmake/Library.cmake)
if(STIMFORGE_PYTHON)
  add_subdirectory(apps/python)
endif()
if(STIMFORGE_INSTALL AND NOT SKBUILD)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

if(STIMFORGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples/simulated_study)
  add_subdirectory(tests)
endif()
