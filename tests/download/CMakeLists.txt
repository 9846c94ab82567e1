stimforge_tests($<$<PLATFORM_ID:Windows>:ws2_32>)
add_dependencies(test_download stimforge)
