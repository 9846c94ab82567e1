function [folder, cleanup] = scratch()
%SCRATCH A new temporary folder, which is removed when CLEANUP is cleared.

folder = tempname;
mkdir(folder);
cleanup = onCleanup(@() remove(folder));
end

function remove(folder)
if exist('OCTAVE_VERSION', 'builtin')
    confirm_recursive_rmdir(false, 'local');
end
rmdir(folder, 's');
end
