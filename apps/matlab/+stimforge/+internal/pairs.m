function list = pairs(options)
%PAIRS A struct as names and values.

list = reshape([fieldnames(options), struct2cell(options)]', 1, []);
end
