stimforge_tests(stimforge::power stimforge_calibration)
add_dependencies(test_power stimforge)
