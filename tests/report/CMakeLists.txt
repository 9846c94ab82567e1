stimforge_tests(stimforge::report)
