stimforge_tests()
add_dependencies(test_cluster stimforge)
