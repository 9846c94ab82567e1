function check_fails(action, identifier, phrase)
try
    action();
catch fault
    assert(strcmp(fault.identifier, identifier) && ~isempty(strfind(fault.message, phrase)), '%s', fault.message);
    return
end
error('There was no error about "%s".', phrase);
end
