stimforge_tests(stimforge::exports)
add_dependencies(test_export stimforge)
