stimforge_module(operator PUBLIC stimforge::core PRIVATE OpenCV::imgproc)
