function event = KbEventGet(keyboard)
% A real key event, timed by the test's clock in the middle of the last frame.
global test_seconds
event = PsychHID('KbQueueGetEvent', keyboard);
event.Time = test_seconds - 1 / 120;
end
