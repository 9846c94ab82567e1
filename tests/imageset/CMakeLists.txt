stimforge_tests(stimforge::imageset stimforge::manipulations TBB::tbb)
add_dependencies(test_imageset stimforge)
