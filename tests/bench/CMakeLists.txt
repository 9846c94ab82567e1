# Each NAME.cpp here becomes the program bench_NAME, which NAME.py times beside its peers.
function(stimforge_benchmark name)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  stimforge_compile_options(bench_${name})
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

stimforge_benchmark(art stimforge::manipulations stimforge::io)

# FFTW is only a yardstick; the library does not use it.
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3f)
stimforge_benchmark(fft stimforge::spectral PkgConfig::fftw TBB::tbb)
stimforge_benchmark(texture stimforge::spectral stimforge::io PkgConfig::fftw TBB::tbb)
stimforge_benchmark(render stimforge::manipulations TBB::tbb)

# Loaded into Python, so that both sides of the comparison have the same heap and the same caches.
foreach(name python operators)
  add_library(bench_${name} MODULE ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE stimforge::manipulations TBB::tbb)
  target_link_options(bench_${name} PRIVATE LINKER:--exclude-libs,ALL)
  stimforge_compile_options(bench_${name})
  set_target_properties(bench_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endforeach()
