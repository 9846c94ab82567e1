stimforge_module(features PUBLIC stimforge::core PRIVATE stimforge::spectral OpenCV::imgproc)
