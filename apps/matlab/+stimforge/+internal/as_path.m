function text = as_path(value)
%AS_PATH The folder of an imageset, or else the text, with ~ for the home folder as MATLAB has it.

if isstruct(value)
    value = value.folder;
end
text = char(value);
if ~ispc && strncmp(text, '~/', 2)
    text = [getenv('HOME') text(2:end)];
end
end
