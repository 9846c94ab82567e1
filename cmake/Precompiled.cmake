# Most of a small file's compile time goes to other libraries' headers, so they are compiled once and shared. None of
# the project's own headers is among them: editing one would rebuild everything, and the layers would be hidden.
set(standard_headers <algorithm> <any> <array> <cmath> <filesystem> <functional> <map> <memory> <numeric> <optional>
  <set> <span> <string> <unordered_map> <variant> <vector> <fmt/core.h>)
set(opencv_headers <opencv2/core.hpp> <opencv2/imgproc.hpp>)

# With LIGHT, whatever uses the headers is optimised lightly, and builds twice as fast. That suits code which only
# arranges the work of the layers below it.
function(stimforge_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg LIGHT "" "HEADERS;LINK")
  set(source "${PROJECT_BINARY_DIR}/precompiled/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(stimforge_headers_${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(stimforge_headers_${name} PUBLIC fmt::fmt OpenCV::core ${arg_LINK})
  target_compile_definitions(stimforge_headers_${name} PUBLIC ${fmt_definitions})
  target_precompile_headers(stimforge_headers_${name} PRIVATE ${standard_headers} ${arg_HEADERS})
  stimforge_compile_options(stimforge_headers_${name})
  if(arg_LIGHT AND NOT MSVC)
    target_compile_options(stimforge_headers_${name} PUBLIC $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()

stimforge_precompile(images HEADERS ${opencv_headers})
stimforge_precompile(matrices HEADERS ${opencv_headers} <Eigen/Core> LINK Eigen3::Eigen)
stimforge_precompile(light LIGHT HEADERS ${opencv_headers} <Eigen/Core> LINK Eigen3::Eigen)

# stimforge_reuse_headers(TARGET NAME): NAME is one of those given to stimforge_precompile.
function(stimforge_reuse_headers target name)
  target_precompile_headers(${target} REUSE_FROM stimforge_headers_${name})
  target_include_directories(${target} SYSTEM PRIVATE
    "$<TARGET_PROPERTY:stimforge_headers_${name},INCLUDE_DIRECTORIES>")
  target_compile_options(${target} PRIVATE "$<TARGET_PROPERTY:stimforge_headers_${name},INTERFACE_COMPILE_OPTIONS>")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    # The headers were compiled for libraries, and a compiler refuses them under a program's flags.
    target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  endif()
endfunction()
