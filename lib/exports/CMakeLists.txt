stimforge_module(exports HEADERS light PUBLIC stimforge::imageset
  PRIVATE stimforge::manipulations nlohmann_json::nlohmann_json PkgConfig::zip OpenSSL::Crypto)
stimforge_embed(stimforge_exports jspsych_files players/jspsych/*.*)
stimforge_embed(stimforge_exports mworks_files players/mworks/*.* players/common/*.py)
stimforge_embed(stimforge_exports psychopy_files players/psychopy/*.py players/common/*.py)
stimforge_embed(stimforge_exports psychtoolbox_files players/psychtoolbox/*.m)
stimforge_embed(stimforge_exports task_files tasks/*.toml)
