stimforge_tests(stimforge::behavior nlohmann_json::nlohmann_json)
