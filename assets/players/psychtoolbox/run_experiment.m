function run_experiment(varargin)
% RUN_EXPERIMENT  Runs one list of the task in Psychtoolbox. Escape ends the session, and its data are kept.
%
%   run_experiment('observer', 'p07', 'width_cm', 53, 'distance_cm', 57, 'list', 1)
%
%   observer      letters, digits, _ and -
%   width_cm      of the screen's picture
%   distance_cm   from the eyes to the screen
%   list          which list to run (1)
%   skip_trials   to go on with a list that was stopped (0)
%   screen        Psychtoolbox's number of the screen (the last one)

options = read_options(varargin);
folder = fileparts(mfilename('fullpath'));
task = read_json(fullfile(folder, 'task.json'));
items = read_list(folder, options.list, options.skip_trials);

settings = rig();
port = settings.open_triggers();
close_triggers = onCleanup(@() settings.close_triggers(port));
close_screen = onCleanup(@() TaskScreen.close());
screen = TaskScreen(folder, task.ground, options, settings, @(code) settings.send_trigger(port, code));
layout = TaskLayout(task, screen);
data = TaskData(fullfile(folder, 'data'), task, options);
session = TaskSession(screen, layout, data);
session.play(items);
end

function options = read_options(given)
options = struct('observer', '', 'width_cm', [], 'distance_cm', [], 'list', 1, 'skip_trials', 0, 'screen', []);
for index = 1:2:numel(given)
    if index == numel(given) || ~isfield(options, char(given{index}))
        error('stimforge:setup', 'Give pairs of a name and a value. The names are %s.', ...
              strjoin(fieldnames(options)', ', '));
    end
    options.(char(given{index})) = given{index + 1};
end
if isnumeric(options.observer)
    options.observer = num2str(options.observer);
end
options.observer = char(options.observer);
if isempty(regexp(options.observer, '^\w[\w-]*$', 'once'))
    error('stimforge:setup', 'Give an observer, whose name may have only letters, digits, _ and -.');
end
for name = {'width_cm', 'distance_cm', 'list'}
    value = options.(name{1});
    if ~(isnumeric(value) && isscalar(value) && value > 0 && isfinite(value))
        error('stimforge:setup', 'Give %s as a number above 0.', name{1});
    end
    options.(name{1}) = double(value);
end
end

function value = read_json(path)
value = jsondecode(fileread(path));
end

function items = read_list(folder, number, skipped_trials)
% A run that keeps to the scanner's clock is only ever skipped whole.
path = fullfile(folder, 'lists', sprintf('%d.json', number));
if ~exist(path, 'file')
    error('stimforge:setup', 'There is no list %g. Choose one of those in %s.', number, fileparts(path));
end
list = read_json(path);
% jsondecode makes an array of structs, and not of cells, when all items are of one kind.
items = list.items;
if isstruct(items)
    items = num2cell(items);
end
is_trial = cellfun(@(item) strcmp(item.kind, 'trial'), items);
trials = find(is_trial);
if ~ismember(skipped_trials, 0:numel(trials) - 1)
    error('stimforge:setup', 'List %d has %d trials, so %g cannot be skipped.', number, numel(trials), skipped_trials);
end
start = trials(skipped_trials + 1);
while start > 1 && (~is_trial(start - 1) || (is_trial(start) && ~isempty(items{start}.onset_ms)))
    start = start - 1;
end
items = items(start:end);
end
