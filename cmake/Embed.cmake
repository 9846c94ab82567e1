# stimforge_embed(TARGET FUNCTION PATTERN...) builds the matching files under assets/ into TARGET, as
#   const stimforge::EmbeddedFiles& stimforge::FUNCTION();
function(stimforge_embed target function)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/assets/" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

  set(entries "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(SIZE "${file}" size)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "{\"${name}\", {\"${bytes}\", ${size}}},\n")
  endforeach()

  set(source "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "stimforge/core/embedded.hpp"
namespace stimforge {
const EmbeddedFiles& @function@() {
  static const EmbeddedFiles files = {@entries@};
  return files;
}
}
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()
