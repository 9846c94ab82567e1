stimforge_tests(stimforge::behavior)
