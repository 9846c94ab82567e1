stimforge_module(dataset PUBLIC stimforge::io stimforge::operator PRIVATE OpenCV::imgproc simdjson::simdjson TBB::tbb)
