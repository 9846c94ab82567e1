stimforge_module(core PUBLIC fmt::fmt OpenCV::core PRIVATE OpenCV::imgproc TBB::tbb)
target_compile_definitions(stimforge_core PUBLIC ${fmt_definitions})
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS STIMFORGE_VERSION="${PROJECT_VERSION}")
