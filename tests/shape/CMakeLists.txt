stimforge_tests(stimforge::manipulations)
add_dependencies(test_shape stimforge)
