stimforge_module(dataset PUBLIC stimforge::io PRIVATE OpenCV::imgproc simdjson::simdjson TBB::tbb)
stimforge_load_on_use(stimforge_dataset download/http.cpp curl curl/curl.h)
stimforge_load_on_use(stimforge_dataset labels/yolo_yaml.cpp yaml yaml.h)
