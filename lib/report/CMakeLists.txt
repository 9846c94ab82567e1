stimforge_module(report PUBLIC stimforge::stats PRIVATE stimforge::io nlohmann_json::nlohmann_json)
stimforge_embed(stimforge_report report_files report/*)
