function [status, output] = launch(words)
%LAUNCH Run the program with these arguments, and return its status and all that it printed.
%   The shell is handed a fixed line. The arguments go in a file and the paths in environment
%   variables, so no character in them has a meaning, whichever shell it is.

if any(ismember([words{:}], char([0 10 13])))
    error('stimforge:usage', 'An argument cannot contain a line break.');
end
[folder, cleanup] = stimforge.internal.scratch(); %#ok<ASGLU>
listed = fullfile(folder, 'arguments.txt');
stimforge.internal.write_bytes(listed, unicode2native(sprintf('%s\n', words{:}), 'UTF-8'));
said = fullfile(folder, 'output.txt');
setenv('STIMFORGE_RUN_PROGRAM', program());
setenv('STIMFORGE_RUN_ARGUMENTS', listed);
setenv('STIMFORGE_RUN_OUTPUT', said);
if ispc
    % cmd removes the outer quotes of a line that begins with one.
    line = 'type nul & "%STIMFORGE_RUN_PROGRAM%" "@%STIMFORGE_RUN_ARGUMENTS%" >"%STIMFORGE_RUN_OUTPUT%" 2>&1';
    not_found = [1 9009];
else
    setenv('STIMFORGE_RUN_LIBRARIES', library_path());
    line = ['/bin/sh -c ''LD_LIBRARY_PATH=$STIMFORGE_RUN_LIBRARIES "$STIMFORGE_RUN_PROGRAM" ' ...
            '"@$STIMFORGE_RUN_ARGUMENTS" </dev/null >"$STIMFORGE_RUN_OUTPUT" 2>&1'''];
    not_found = [126 127];
end
[status, ~] = system(line);
output = strrep(stimforge.internal.read_text(said), char(13), '');
if ismember(status, not_found) && isempty(regexp(output, '(^|\n)stimforge: ', 'once'))
    output = sprintf(['%sThe stimforge program did not start. Say where it is with ' ...
                      'setenv(''STIMFORGE_PROGRAM'', FILE).'], output);
elseif status ~= 0 && isempty(output)
    output = sprintf('The stimforge program ended with status %d.', status);
end
end

function file = program()
file = stimforge.internal.as_path(getenv('STIMFORGE_PROGRAM'));
if ~isempty(file)
    return
end
% This file is installed in PREFIX/share/stimforge/matlab/+stimforge/+internal.
prefix = mfilename('fullpath');
for level = 1:6
    prefix = fileparts(prefix);
end
file = fullfile(prefix, 'bin', 'stimforge');
if ~isfile(file) && ~isfile([file '.exe'])
    file = 'stimforge';
end
end

function folders = library_path()
% MATLAB puts its own, older C++ libraries first, and other programs cannot start with those.
folders = strsplit(getenv('LD_LIBRARY_PATH'), ':');
if ~exist('OCTAVE_VERSION', 'builtin')
    folders = folders(~strncmp(folders, matlabroot, numel(matlabroot)));
end
folders = strjoin(folders, ':');
end
