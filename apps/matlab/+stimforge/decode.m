function results = decode(features, labels, varargin)
%DECODE Decode categories, testing each stimulus with a decoder that saw nothing of its photo.
%   RESULTS = stimforge.decode(FEATURES, LABELS, NAME, VALUE, ...) returns a struct as
%   stimforge.read_results does. RESULTS.summary.accuracy is the two-choice accuracy,
%   RESULTS.images has that of each stimulus, and RESULTS.conditions that of each condition.
%
%   FEATURES is an array with a row for each row of the labels, a file, or an imageset for its
%   pixels. LABELS is one of these:
%     - an imageset, or a file;
%     - a struct of columns or a table, with category and perhaps stimulus_id, source_id,
%       condition and fold;
%     - the categories alone, as numbers or texts;
%     - [], if FEATURES has its own.
%
%   The options are the flags of "stimforge decode", written as for stimforge.run. Nothing is
%   kept on disk unless you give out.
%
%   Example:
%     results = stimforge.decode(rates, stimuli, 'axes', {'stimulus', 'site', 'repetition'});

[folder, cleanup] = stimforge.internal.scratch(); %#ok<ASGLU>
options = stimforge.internal.options(varargin);
if ~isfield(options, 'out') || isempty(options.out)
    options.out = fullfile(folder, 'results');
end
if isnumeric(features) || islogical(features)
    features = saved(struct('features', full(features)), fullfile(folder, 'features.mat'));
end
if nargin > 1 && ~isempty(labels)
    options.labels = label_file(labels, folder);
end
pairs = stimforge.internal.pairs(options);
said = stimforge.run('decode', {features}, pairs{:});
% Its last line only says where the results are, and the others are notes on the data.
notes = regexp(said, '[^\n]+', 'match');
for note = notes(1:end - 1)
    warning('stimforge:note', '%s', note{1});
end
results = stimforge.read_results(options.out);
end

function file = label_file(labels, folder)
is_text = (ischar(labels) && isrow(labels)) || (isa(labels, 'string') && isscalar(labels));
if is_text || (isstruct(labels) && isfield(labels, 'manifest'))
    file = stimforge.internal.as_path(labels);
    return
end
if isa(labels, 'table')
    labels = table2struct(labels, 'ToScalar', true);
elseif ~isstruct(labels)
    labels = struct('category', {labels});
end
% Only MATLAB can read its strings and categorical arrays from a file.
for name = fieldnames(labels)'
    if isscalar(labels) && (isa(labels.(name{1}), 'string') || isa(labels.(name{1}), 'categorical'))
        missing = ismissing(labels.(name{1}));
        labels.(name{1}) = cellstr(labels.(name{1}));
        labels.(name{1})(missing) = {''};
    end
end
file = saved(struct('labels', {labels}), fullfile(folder, 'labels.mat'));
end

function file = saved(variables, file)
% MATLAB leaves a variable of over 2 GB out of a version 7 file, and Octave writes no later one.
version = '-v7.3';
if exist('OCTAVE_VERSION', 'builtin')
    version = '-v7';
end
save(file, '-struct', 'variables', version);
end
