stimforge_tests(stimforge::decode TBB::tbb)
