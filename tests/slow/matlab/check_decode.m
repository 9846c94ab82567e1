function check_decode(awkward)
stimuli = make_set('set', {'across', 'Bär', 'down'});
count = numel(stimuli.manifest.stimulus_id);
pixels = zeros(count, 64, 64, 'uint8');
for row = 1:count
    pixels(row, :, :) = stimforge.read_stimulus(stimuli, row);
end

from_set = stimforge.decode(stimuli, [], 'repetitions', 2);
assert(from_set.summary.accuracy > 0.9);
assert(isequal(sort(from_set.conditions.condition), {'blurred'; 'full'}));
from_array = stimforge.decode(pixels, stimuli, 'repetitions', 2, 'out', ['results ' awkward]);
assert(isequal(from_array.images.stimulus_id, from_set.images.stimulus_id));
assert(max(abs(from_array.images.accuracy - from_set.images.accuracy)) < 1e-4);
assert(isequaln(stimforge.read_results(['results ' awkward]), from_array));

columns = struct('kind', {stimuli.manifest.category}, 'source_id', {stimuli.manifest.source_id});
from_columns = stimforge.decode(pixels, columns, 'column', 'category=kind', 'repetitions', 2);
assert(isequal(from_columns.images.category, stimuli.manifest.category));

randn('state', 1);
category = repmat(1:2, 1, 100);
noise = stimforge.decode(randn(200, 10), category, 'decoder', 'ridge');
assert(abs(noise.summary.accuracy - 0.5) < 0.12);
rates = 10 + category' .* [1 -1 0.5] + randn(200, 3, 8);
recording = stimforge.decode(rates, category, 'axes', {'stimulus', 'site', 'repetition'}, 'splits', 4);
assert(recording.summary.accuracy > 0.85);
check_fails(@() stimforge.decode(randn(7, 10), category), 'stimforge:failed', '200');
end
