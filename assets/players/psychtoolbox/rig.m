function settings = rig()
% What belongs to your rig: the photodiode's patch and the trigger line. This file is yours to edit.

% The patch is white on screens that have a trigger, and black otherwise. A size of 0 removes it.
settings.photodiode_cm = 1;
% -1 is left or bottom, and 1 is right or top.
settings.photodiode_corner = [1, -1];
settings.open_triggers = @open_triggers;
settings.send_trigger = @send_trigger;
settings.close_triggers = @close_triggers;
end

function port = open_triggers()
% Called once, before the window opens. For example: port = IOPort('OpenSerialPort', 'COM3');
port = [];
end

function send_trigger(port, code)
% Called with 1 to 255 as soon as a screen's first frame has appeared, and with 0 a frame later.
% It must return within a few milliseconds. For example: IOPort('Write', port, uint8(code), 0);
end

function close_triggers(port)
% Called once, however the session ends. For example: IOPort('Close', port);
end
