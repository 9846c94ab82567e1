stimforge_module(imageset HEADERS light PUBLIC stimforge::selection
  PRIVATE stimforge::render OpenCV::imgproc nlohmann_json::nlohmann_json TBB::tbb)
stimforge_embed(stimforge_imageset builtin_recipes recipes/*.toml)
stimforge_embed(stimforge_imageset gallery_files gallery/*)
stimforge_embed(stimforge_imageset demo_files demo/*.jpg demo/*.json demo/*.toml)
