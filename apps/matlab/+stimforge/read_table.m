function columns = read_table(file)
%READ_TABLE Read a CSV file that stimforge wrote.
%   COLUMNS = stimforge.read_table(FILE) returns a struct with a column for each field, which
%   MATLAB's struct2table takes as it is. Numbers are double, with NaN for an empty cell, and
%   true and false are logical. Ids and names stay text even if they look like numbers.

file = stimforge.internal.as_path(file);
cells = split_cells(stimforge.internal.read_text(file), file);
fields = matlab.lang.makeUniqueStrings(matlab.lang.makeValidName(cells(1, :)));
columns = struct();
for i = 1:numel(fields)
    columns.(fields{i}) = typed(cells{1, i}, cells(2:end, i));
end
end

function cells = split_cells(text, file)
text = [regexprep(strrep(text, char([13 10]), newline), '\n+$', ''), newline];
is_outside_quotes = mod(cumsum(text == '"'), 2) == 0;
ends = find((text == ',' | text == newline) & is_outside_quotes);
last_in_row = find(text(ends) == newline);
if ~is_outside_quotes(end) || any(diff([0 last_in_row]) ~= last_in_row(1))
    error('stimforge:failed', '%s: its rows differ in length, so stimforge did not write it like this.', file);
end
lengths = diff([0 ends]) - 1;
text(ends) = [];
cells = mat2cell(text, 1, lengths);
cells(lengths == 0) = {''};
quoted = strncmp(cells, '"', 1);
cells(quoted) = cellfun(@(own) regexprep(own(2:end - 1), '""', '"'), cells(quoted), 'UniformOutput', false);
% This apostrophe only keeps a spreadsheet from running the text as a formula.
guarded = strncmp(cells, '''', 1);
cells(guarded) = regexprep(cells(guarded), '^''(''*[=+\-@\t\r])', '$1', 'once');
cells = reshape(cells, last_in_row(1), [])';
end

function column = typed(name, column)
names = ['^(category|condition|target|distractor|choice|observer|system|style|flags|filename|mask|mesh|' ...
         'mesh_credit|lowest|highest|other_categories)$|(_id|_category|_url|license|sha256)$'];
if ~isempty(regexp(name, names, 'once'))
    return
end
numbers = str2double(column);
is_empty = cellfun('isempty', column);
% str2double also reads "1,5" and "i".
if isreal(numbers) && all(is_empty | ~isnan(numbers)) && ~any([column{:}] == ',')
    column = numbers;
elseif all(ismember(column, {'true', 'false'}))
    column = strcmp(column, 'true');
end
end
