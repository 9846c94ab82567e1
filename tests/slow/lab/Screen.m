function varargout = Screen(command, varargin)
% Psychtoolbox's Screen, with each flip held until the test has seen it. The test also keeps the clock.
global to_test test_seconds
persistent from_test
varargout = cell(1, nargout);
if strcmp(command, 'OpenWindow')
    % A virtual screen has no refresh to test.
    RealScreen('Preference', 'SkipSyncTests', 2);
    to_test = fopen(getenv('TO_TEST'), 'w');
    from_test = fopen(getenv('FROM_TEST'), 'r');
end
if nargout > 0
    [varargout{:}] = RealScreen(command, varargin{:});
else
    RealScreen(command, varargin{:});
end
if strcmp(command, 'Flip')
    fprintf(to_test, 'flip\n');
    fflush(to_test);
    reply = sscanf(fread(from_test, [1, 32], 'char=>char'), '%f');
    test_seconds = reply(1) / 1000;
    % Keys reach the queue in another thread.
    while reply(2) && ~any(arrayfun(@KbEventAvail, GetKeyboardIndices()))
        WaitSecs(0.01);
    end
    varargout = {test_seconds};
end
end
