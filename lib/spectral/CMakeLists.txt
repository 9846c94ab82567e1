stimforge_module(spectral PUBLIC stimforge::core PRIVATE OpenCV::imgproc nlohmann_json::nlohmann_json TBB::tbb)
# Fused multiply-add is off by default in strict C++, and the transforms are mostly that. The other two
# keep GCC from merging or splitting the loops over lanes.
target_compile_options(stimforge_spectral PRIVATE -ffp-contract=fast
  $<$<CXX_COMPILER_ID:GNU>:-fno-loop-unroll-and-jam -fno-tree-loop-distribute-patterns>)
