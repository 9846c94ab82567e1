stimforge_tests()
