stimforge_tests()
add_dependencies(test_download stimforge)
