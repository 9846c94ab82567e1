stimforge_module(decode PUBLIC stimforge::stats stimforge::arrays)
