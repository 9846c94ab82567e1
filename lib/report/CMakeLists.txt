stimforge_module(report HEADERS light PUBLIC stimforge::stats stimforge::io PRIVATE nlohmann_json::nlohmann_json)
stimforge_embed(stimforge_report report_files report/*)
