function items = as_cells(value)
%AS_CELLS A row of cells, with one for each text or number.

if isnumeric(value)
    items = num2cell(value);
elseif iscell(value)
    items = value;
elseif isstruct(value)
    items = {value};
elseif ischar(value) && size(value, 1) == 1
    items = {value};
else
    items = cellstr(value);
end
items = reshape(items, 1, []);
end
