add_library(fault_injector MODULE injector/injector.cpp)
target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})
stimforge_compile_options(fault_injector)
# It is loaded before any sanitizer's run-time library.
target_compile_options(fault_injector PRIVATE -fno-sanitize=all)
target_link_options(fault_injector PRIVATE -fno-sanitize=all)

stimforge_tests()
add_dependencies(test_faults stimforge fault_injector)
target_compile_definitions(test_faults PRIVATE FAULT_INJECTOR="$<TARGET_FILE:fault_injector>")
