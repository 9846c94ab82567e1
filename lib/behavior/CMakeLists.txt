stimforge_module(behavior PUBLIC stimforge::decode)
