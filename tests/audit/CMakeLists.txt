stimforge_tests(nlohmann_json::nlohmann_json)
add_dependencies(test_audit stimforge)
