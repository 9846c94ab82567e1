stimforge_module(spectral PUBLIC stimforge::core PRIVATE OpenCV::imgproc nlohmann_json::nlohmann_json)
# The transforms are mostly fused multiply-adds. Clang is told so in simd.hpp.
target_compile_options(stimforge_spectral PRIVATE $<$<CXX_COMPILER_ID:GNU>:-ffp-contract=fast>)
