stimforge_tests(stimforge::audit stimforge::exports stimforge::manipulations stimforge::power stimforge::spectral)
