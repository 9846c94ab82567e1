function imageset = generate(recipe, out, varargin)
%GENERATE Make an imageset from a recipe, or finish an interrupted one.
%   SET = stimforge.generate(RECIPE, OUT, NAME, VALUE, ...) takes the name of a built-in recipe
%   or a TOML file, and the set's folder. It returns the set as stimforge.read_set does.
%
%   The options are the flags of "stimforge generate", written as for stimforge.run. The usual
%   ones are annotations, images, categories, per_category, conditions and seed.
%
%   Example:
%     stimuli = stimforge.generate('contexts', 'my_set', 'annotations', 'instances.json', 'images', 'photos');

stimforge.run('generate', {recipe}, 'out', out, varargin{:});
imageset = stimforge.read_set(out);
end
