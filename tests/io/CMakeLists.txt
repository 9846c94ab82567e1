find_package(PNG REQUIRED)
stimforge_tests(PNG::PNG nlohmann_json::nlohmann_json)
