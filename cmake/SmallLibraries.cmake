# Random123 and libcsv are not in environment.yml, so a conda build takes them from their own repositories.
option(STIMFORGE_FETCH_SMALL_LIBRARIES "Fetch Random123 and libcsv with git" ${uses_conda_compiler})

if(STIMFORGE_FETCH_SMALL_LIBRARIES)
  include(FetchContent)
  FetchContent_Declare(random123 GIT_REPOSITORY https://github.com/DEShawResearch/random123
    GIT_TAG 726a093cd9a73f3ec3c8d7a70ff10ed8efec8d13) # 1.14.0
  FetchContent_Declare(libcsv GIT_REPOSITORY https://github.com/rgamble/libcsv
    GIT_TAG b1d5212831842ee5869d99bc208a21837e4037d5) # 3.0.3
  FetchContent_MakeAvailable(random123 libcsv)
  set(RANDOM123_INCLUDE_DIR "${random123_SOURCE_DIR}/include")
  add_library(stimforge_libcsv STATIC "${libcsv_SOURCE_DIR}/libcsv.c")
  target_include_directories(stimforge_libcsv SYSTEM PUBLIC "${libcsv_SOURCE_DIR}")
else()
  find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
  find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
  find_library(CSV_LIBRARY csv REQUIRED)
  add_library(stimforge_libcsv UNKNOWN IMPORTED)
  set_target_properties(stimforge_libcsv PROPERTIES
    IMPORTED_LOCATION "${CSV_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${CSV_INCLUDE_DIR}")
endif()
