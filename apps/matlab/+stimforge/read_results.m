function results = read_results(folder)
%READ_RESULTS Read the results of decode, behavior, power, audit or analyze.
%   RESULTS = stimforge.read_results(FOLDER) returns a struct. Its field summary holds
%   summary.json, and each table is a field named after its file; see stimforge.read_table.

folder = stimforge.internal.as_path(folder);
results.summary = jsondecode(stimforge.internal.read_text(fullfile(folder, 'summary.json')));
% The program lists its own files, so that a user's other tables in the folder are left alone.
listed = stimforge.internal.read_text(fullfile(folder, '.stimforge-results'));
for file = regexp(listed, '^(tables/)?[^/\t\n]+\.csv(?=\t)', 'match', 'lineanchors')
    [~, name] = fileparts(file{1});
    results.(matlab.lang.makeValidName(name)) = stimforge.read_table(fullfile(folder, file{1}));
end
end
