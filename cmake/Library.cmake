# stimforge::stimforge is every layer in one shared library, so that a project which uses it needs the development
# files of only those libraries that its headers name.
include(GNUInstallDirs)

add_library(stimforge_library SHARED)
add_library(stimforge::stimforge ALIAS stimforge_library)
set_target_properties(stimforge_library PROPERTIES
  OUTPUT_NAME stimforge EXPORT_NAME stimforge LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(stimforge_library PUBLIC OpenCV::core OpenCV::imgproc fmt::fmt)
target_compile_definitions(stimforge_library PUBLIC ${fmt_definitions})
target_compile_features(stimforge_library PUBLIC cxx_std_20)

get_property(modules GLOBAL PROPERTY STIMFORGE_MODULES)
foreach(module IN LISTS modules)
  target_sources(stimforge_library PRIVATE $<TARGET_OBJECTS:stimforge_${module}>)
  target_link_libraries(stimforge_library PRIVATE stimforge_${module})
endforeach()

# The umbrella header is the list of the public ones. A project that builds stimforge within itself sees only these, too.
set(umbrella "${PROJECT_SOURCE_DIR}/lib/stimforge.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${umbrella}")
file(STRINGS "${umbrella}" public_headers REGEX "^#include")
list(TRANSFORM public_headers REPLACE "#include \"(.*)\"" "\\1")
list(APPEND public_headers stimforge/stimforge.hpp)
list(TRANSFORM public_headers REPLACE "^stimforge/(.*)" "${PROJECT_SOURCE_DIR}/lib/\\1" OUTPUT_VARIABLE public_files)
list(TRANSFORM public_files REPLACE "lib/(manipulations/[^/]*)$" "\\1")
foreach(name file IN ZIP_LISTS public_headers public_files)
  stimforge_write_includes("${PROJECT_BINARY_DIR}/public/${name}" "${file}")
endforeach()
target_include_directories(stimforge_library INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/public>")
