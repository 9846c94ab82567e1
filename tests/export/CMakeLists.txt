stimforge_tests(stimforge::exports stimforge::manipulations nlohmann_json::nlohmann_json)
add_dependencies(test_export stimforge)
