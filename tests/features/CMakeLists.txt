stimforge_tests(stimforge::features stimforge::spectral)
