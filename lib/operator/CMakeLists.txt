stimforge_module(operator PUBLIC stimforge::core PRIVATE stimforge::io OpenCV::imgproc nlohmann_json::nlohmann_json)
