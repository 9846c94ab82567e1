stimforge_module(selection PUBLIC stimforge::dataset stimforge::operator PRIVATE OpenCV::imgproc)
