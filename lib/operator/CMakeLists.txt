stimforge_module(operator PUBLIC stimforge::core PRIVATE OpenCV::imgproc nlohmann_json::nlohmann_json)
