stimforge_tests(stimforge::stats)
