stimforge_tests(stimforge::manipulations nlohmann_json::nlohmann_json)
