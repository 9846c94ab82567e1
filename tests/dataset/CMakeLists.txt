find_package(PNG REQUIRED)
stimforge_tests(stimforge::dataset OpenCV::imgproc PNG::PNG nlohmann_json::nlohmann_json)
