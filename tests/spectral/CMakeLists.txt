find_package(PNG REQUIRED)
stimforge_tests(stimforge::spectral nlohmann_json::nlohmann_json TBB::tbb PNG::PNG)
