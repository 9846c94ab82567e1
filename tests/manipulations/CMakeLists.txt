stimforge_tests(stimforge::manipulations)
