function [image, mask] = read_stimulus(imageset, stimulus)
%READ_STIMULUS Read one image of an imageset.
%   [IMAGE, MASK] = stimforge.read_stimulus(SET, STIMULUS) takes a row of SET.manifest, or a
%   stimulus_id. Both results are uint8. MASK is 255 on the object, or empty if there is none.

row = stimulus;
if ~isnumeric(stimulus)
    row = find(strcmp(imageset.manifest.stimulus_id, stimulus));
end
if ~isscalar(row) || row < 1 || row > numel(imageset.manifest.stimulus_id)
    error('stimforge:usage', '%s has no such stimulus. Give one row or one stimulus_id.', imageset.folder);
end
image = stimforge.internal.read_png(fullfile(imageset.folder, imageset.manifest.filename{row}));
mask = [];
if nargout > 1 && ~isempty(imageset.manifest.mask{row})
    mask = stimforge.internal.read_png(fullfile(imageset.folder, imageset.manifest.mask{row}));
end
end
