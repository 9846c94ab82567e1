stimforge_module(exports PUBLIC stimforge::imageset
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::zip OpenSSL::Crypto)
stimforge_embed(stimforge_exports experiment_files experiments/*.*)
stimforge_optimise_lightly(stimforge_exports)
