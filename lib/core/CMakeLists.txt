stimforge_module(core PUBLIC fmt::fmt OpenCV::core PRIVATE OpenCV::imgproc TBB::tbb)
target_compile_definitions(stimforge_core PUBLIC ${fmt_definitions})
target_compile_definitions(stimforge_core PRIVATE STIMFORGE_VERSION="${PROJECT_VERSION}")
