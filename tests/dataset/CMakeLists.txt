find_package(PNG REQUIRED)
stimforge_tests(stimforge::selection OpenCV::imgproc PNG::PNG nlohmann_json::nlohmann_json)
