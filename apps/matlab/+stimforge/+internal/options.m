function given = options(pairs)
%OPTIONS Names and values as a struct.

if mod(numel(pairs), 2) ~= 0
    error('stimforge:usage', 'Options come in pairs of a name and a value.');
end
given = struct();
for i = 1:2:numel(pairs)
    name = strrep(lower(char(pairs{i})), '-', '_');
    if ~isvarname(name)
        error('stimforge:usage', 'Option %d needs a name, such as ''seed'', without dashes before it.', (i + 1) / 2);
    elseif isfield(given, name)
        error('stimforge:usage', '%s is given twice. For several values, give a cell array.', name);
    end
    given.(name) = pairs{i + 1};
end
end
