function pixels = read_png(file)
%READ_PNG An image that stimforge wrote, as uint8.

pixels = imread(file);
% Octave does this to an image that has only black and white.
if islogical(pixels)
    pixels = 255 * uint8(pixels);
end
end
