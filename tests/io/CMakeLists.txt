stimforge_tests(nlohmann_json::nlohmann_json)
