# These run the program, as a user does.
stimforge_tests(stimforge::dataset nlohmann_json::nlohmann_json)
add_dependencies(test_inputs stimforge)
