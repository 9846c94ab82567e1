function imageset = read_set(folder)
%READ_SET Open an imageset.
%   SET = stimforge.read_set(FOLDER) checks the set's files against their hashes, and returns
%   a struct with the fields:
%     folder    Its full path.
%     manifest  A struct with a column for each field, and a row for each stimulus.
%
%   See also stimforge.read_stimulus, stimforge.read_table.

folder = stimforge.internal.as_path(folder);
[~] = stimforge.run('verify', {folder});
if isempty(regexp(folder, '^([A-Za-z]:)?[/\\]', 'once'))
    folder = fullfile(pwd, folder);
end
imageset = struct('folder', folder, 'manifest', stimforge.read_table(fullfile(folder, 'manifest.csv')));
end
