find_package(CLI11 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(stimforge_cli_support STATIC ${support_sources})
target_include_directories(stimforge_cli_support PUBLIC .)
target_link_libraries(stimforge_cli_support PUBLIC stimforge::io PRIVATE CLI11::CLI11 TBB::tbb)
stimforge_compile_options(stimforge_cli_support)

# stimforge_program(NAME FOLDER LIBRARY...): each FOLDER/X.cpp defines `Command X_command()`.
function(stimforge_program program folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    string(APPEND declarations "Command ${name}_command();\n")
    string(APPEND commands "${name}_command(), ")
  endforeach()
  configure_file(main.cpp.in ${program}_main.cpp @ONLY)
  add_executable(${program} ${sources} "${CMAKE_CURRENT_BINARY_DIR}/${program}_main.cpp")
  target_link_libraries(${program} PRIVATE stimforge_cli_support ${ARGN})
  stimforge_compile_options(${program})
endfunction()

stimforge_program(stimforge commands stimforge::manipulations stimforge::imageset stimforge::exports stimforge::spectral)
