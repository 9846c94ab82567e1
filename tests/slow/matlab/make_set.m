function stimuli = make_set(folder, categories, varargin)
% Noisy gratings, whose orientation is the category.

randn('state', 0);
[x, y] = meshgrid(1:64);
for k = 1:numel(categories)
    own = fullfile([folder ' photos'], categories{k});
    mkdir(own);
    for number = 1:6
        pixels = 128 + 60 * sin((cos(k) * x + sin(k) * y) / 3) + 20 * randn(64);
        imwrite(uint8(pixels), fullfile(own, sprintf('%d.png', number)));
        imwrite(uint8(255 * (x > 10 & x < 40 & y > 20 & y < 50)), fullfile(own, sprintf('%d.mask.png', number)));
    end
end
stimforge.internal.write_bytes([folder '.toml'], uint8(sprintf('%s\n', 'select.per_category = "all"', ...
    'frame = { size = 64, color = "gray" }', '[conditions]', 'full = []', 'blurred = ["blur sigma=1px"]')));
stimuli = stimforge.generate([folder '.toml'], folder, 'images', [folder ' photos'], varargin{:});
end
