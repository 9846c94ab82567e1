function write_bytes(file, bytes)
%WRITE_BYTES Write a new file.

[handle, cause] = fopen(file, 'w');
if handle < 0
    error('stimforge:failed', '%s: cannot write: %s', file, cause);
end
written = fwrite(handle, bytes, 'uint8');
if fclose(handle) ~= 0 || written < numel(bytes)
    error('stimforge:failed', '%s: cannot write; is the disk full?', file);
end
end
