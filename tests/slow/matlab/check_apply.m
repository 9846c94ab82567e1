function check_apply(awkward)
rand('state', 0);
photo = uint8(255 * rand(48, 64, 3));
object = false(48, 64);
object(11:30, 5:24) = true;

[filled, mask] = stimforge.apply(photo, 'fill region=context', 'mask', object);
assert(isequal(filled(15:25, 10:20, :), photo(15:25, 10:20, :)));
assert(all(all(all(filled(:, 35:end, :) == 128))));
assert(isequal(mask, 255 * uint8(object)));

% Octave's own image functions would drop the channels of the first, and the depth of the second.
gray = stimforge.apply(photo, 'gray');
assert(isequal(size(gray), [48 64 3]) && isequal(gray(:, :, 1), gray(:, :, 3)));
assert(isequal(stimforge.apply(255 * uint8(object), {}), 255 * uint8(object)));
assert(isequal(stimforge.apply(single(photo) / 255, 'gray'), single(gray) / 255));

steps = {'gray', 'jigsaw region=image tile=8px'};
shuffled = stimforge.apply(photo, steps, 'seed', 3);
assert(isequal(sort(shuffled(:)), sort(gray(:))));
assert(isequal(stimforge.apply(photo, steps, 'seed', 3), shuffled));
assert(~isequal(stimforge.apply(photo, steps, 'seed', 4), shuffled));

swapped = stimforge.apply(photo, 'swap', 'mask', object, 'donor', repmat(uint8(40), 48, 64, 3));
assert(all(all(all(swapped(:, 35:end, :) == 40))));

file = ['-' awkward '.png'];
imwrite(photo, ['./' file]);
assert(isequal(stimforge.apply(file, 'gray'), gray));

check_fails(@() stimforge.apply(double(photo), 'gray'), 'stimforge:usage', 'uint8(image)');
check_fails(@() stimforge.apply(photo, 'blurr'), 'stimforge:usage', 'did you mean ''blur''');
check_fails(@() stimforge.apply(photo, 'gray', 'sede', 1), 'stimforge:usage', '--seed');
check_fails(@() stimforge.apply(photo, ['gray' newline '--seed']), 'stimforge:usage', 'line break');
check_fails(@() stimforge.apply(['no ' awkward '.png'], 'gray'), 'stimforge:failed', awkward);
setenv('STIMFORGE_PROGRAM', 'absent');
check_fails(@() stimforge.apply(photo, 'gray'), 'stimforge:failed', 'STIMFORGE_PROGRAM');
end
