find_package(OpenSSL REQUIRED COMPONENTS Crypto)
pkg_check_modules(zip REQUIRED IMPORTED_TARGET libzip)

stimforge_module(exports PUBLIC stimforge::imageset
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::zip OpenSSL::Crypto)
stimforge_embed(stimforge_exports experiment_files experiments/*.*)

# conda-forge's assimp exports a zip_open and a zip_close of its own, so libzip must be linked before it.
list(GET zip_LINK_LIBRARIES 0 libzip)
target_link_options(stimforge_exports INTERFACE "LINKER:--push-state,--no-as-needed,${libzip},--pop-state")
