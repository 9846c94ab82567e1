stimforge_tests(stimforge::dataset nlohmann_json::nlohmann_json)
