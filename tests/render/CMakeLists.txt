stimforge_tests(stimforge::manipulations TBB::tbb)
add_dependencies(test_render stimforge)
