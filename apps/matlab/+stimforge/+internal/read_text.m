function text = read_text(file)
%READ_TEXT A UTF-8 file as a row of characters, whatever the system's own encoding.

[handle, cause] = fopen(file, 'r');
if handle < 0
    error('stimforge:failed', '%s: cannot read: %s', file, cause);
end
bytes = fread(handle, [1 Inf], '*uint8');
fclose(handle);
if numel(bytes) >= 3 && isequal(bytes(1:3), uint8([239 187 191]))
    bytes = bytes(4:end);
end
text = '';
if ~isempty(bytes)
    text = native2unicode(bytes, 'UTF-8');
end
end
