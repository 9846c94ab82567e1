find_package(PNG REQUIRED)
stimforge_tests(stimforge::dataset PNG::PNG nlohmann_json::nlohmann_json)
