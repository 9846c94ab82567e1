# stimforge_load_on_use(TARGET SOURCE LIBRARY HEADER): SOURCE is compiled against a C library that it loads only when
# it needs it, so that other commands start sooner. STIMFORGE_LIBRARY_NAME is the file to load, as in "libtiff.so.6".
function(stimforge_load_on_use target source library header)
  find_library(LOADED_${library}_LIBRARY ${library} REQUIRED)
  find_path(LOADED_${library}_INCLUDE_DIR ${header} REQUIRED)
  file(REAL_PATH "${LOADED_${library}_LIBRARY}" file)
  string(REGEX MATCH "[^/]+\\.so\\.[0-9]+" name "${file}")
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS "STIMFORGE_LIBRARY_NAME=\"${name}\"")
  target_include_directories(${target} SYSTEM PRIVATE "${LOADED_${library}_INCLUDE_DIR}")
endfunction()
