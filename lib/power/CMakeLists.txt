stimforge_module(power HEADERS matrices PUBLIC stimforge::study)
