function Priority(level)
% A test must not take the machine's processors from everything else.
end
