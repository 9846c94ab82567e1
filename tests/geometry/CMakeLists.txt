stimforge_tests(stimforge::imageset stimforge::manipulations)
