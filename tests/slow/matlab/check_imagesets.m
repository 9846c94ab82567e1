function check_imagesets(awkward)
categories = {'007', '=1+2', 'Bär, "braun" ""'};
folder = ['set ' awkward];
stimuli = make_set(folder, categories, 'per_category', 2, 'conditions', {'full', 'blurred'}, 'download', false);
manifest = stimuli.manifest;
assert(isequal(unique(manifest.category), categories'));
assert(isequal(size(manifest.stimulus_id), [12 1]));
assert(isequal(manifest.view, ones(12, 1)));
assert(isequaln(stimforge.read_set(['~/' folder]), stimuli));

row = find(strcmp(manifest.condition, 'full'), 1, 'last');
source = imread(fullfile([folder ' photos'], manifest.image_id{row}));
cd(tempdir);
[image, mask] = stimforge.read_stimulus(stimuli, row);
assert(isequal(image, source));
assert(isa(mask, 'uint8') && mask(35, 25) == 255 && mask(5, 5) == 0);
assert(isequal(stimforge.read_stimulus(stimuli, manifest.stimulus_id{row}), image));
check_fails(@() stimforge.read_stimulus(stimuli, 'absent'), 'stimforge:usage', 'no such stimulus');
check_fails(@() stimforge.run('select', 'contexts', 'categories', {'a,b', 'c'}), 'stimforge:usage', 'comma');

unlink(fullfile(stimuli.folder, manifest.filename{1}));
check_fails(@() stimforge.read_set(stimuli.folder), 'stimforge:failed', manifest.stimulus_id{1});
end
