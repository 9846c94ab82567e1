stimforge_module(spectral PUBLIC stimforge::core PRIVATE OpenCV::imgproc nlohmann_json::nlohmann_json)
# Fused multiply-add is off by default in strict C++, and the transforms are mostly that.
target_compile_options(stimforge_spectral PRIVATE -ffp-contract=fast)
