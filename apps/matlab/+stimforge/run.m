function output = run(command, inputs, varargin)
%RUN Run any command of the stimforge program.
%   stimforge.run(COMMAND, INPUTS, NAME, VALUE, ...) prints what the command says, and
%   OUTPUT = stimforge.run(...) returns it. A failure is an error with the program's message.
%
%   INPUTS is the command's positional argument, or a cell array of them. Each NAME is a flag
%   without its dashes, with underscores for hyphens. A VALUE is text, numbers, a cell array
%   of texts, or true for a flag that takes no value.
%
%   Example:
%     stimforge.run('behavior', {'p01.csv', 'p02.csv'}, 'where', 'phase=test', 'out', 'results')

if nargin < 2
    inputs = {};
end
inputs = cellfun(@stimforge.internal.as_path, stimforge.internal.as_cells(inputs), 'UniformOutput', false);
words = [{char(command)}, flags_for(stimforge.internal.options(varargin))];
if ~isempty(inputs)
    words = [words, {'--'}, inputs];
end
[status, said] = stimforge.internal.launch(words);
if status == 2
    error('stimforge:usage', '%s', strtrim(said));
elseif status ~= 0
    error('stimforge:failed', '%s', strtrim(said));
elseif nargout > 0
    output = said;
else
    fprintf('%s', said);
end
end

function flags = flags_for(options)
% These take one value each time. The others take a list with commas.
repeated = {'column', 'exclude', 'response', 'sd', 'where'};
flags = {};
for name = fieldnames(options)'
    value = options.(name{1});
    flag = ['--' strrep(name{1}, '_', '-')];
    if isempty(value) || (islogical(value) && isequal(value, false))
        continue
    elseif islogical(value) && isscalar(value)
        flags{end + 1} = flag; %#ok<AGROW>
        continue
    end
    items = cellfun(@text_of, stimforge.internal.as_cells(value), 'UniformOutput', false);
    if ~ismember(name{1}, repeated)
        if ~ischar(value) && numel(items) > 1 && any([items{:}] == ',')
            error('stimforge:usage', '%s: an item of this list cannot contain a comma', name{1});
        end
        items = {strjoin(items, ',')};
    end
    flags = [flags, cellfun(@(item) [flag '=' item], items, 'UniformOutput', false)]; %#ok<AGROW>
end
end

function text = text_of(value)
if isnumeric(value) && value == round(value)
    text = sprintf('%d', value);
elseif isnumeric(value)
    text = sprintf('%.15g', value);
else
    text = stimforge.internal.as_path(value);
end
end
