find_package(PNG REQUIRED)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3f)
stimforge_tests(stimforge::spectral nlohmann_json::nlohmann_json TBB::tbb PNG::PNG PkgConfig::fftw)
