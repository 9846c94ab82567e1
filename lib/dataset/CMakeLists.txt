stimforge_module(dataset PUBLIC stimforge::io stimforge::operator PRIVATE OpenCV::imgproc simdjson::simdjson TBB::tbb)

# Only its headers: download/http.cpp loads the library when it is first needed.
find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)
target_include_directories(stimforge_dataset SYSTEM PRIVATE "${CURL_INCLUDE_DIR}")
target_link_libraries(stimforge_dataset PRIVATE ${CMAKE_DL_LIBS})
