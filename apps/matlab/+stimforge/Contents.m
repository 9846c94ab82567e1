% stimforge: imagesets for vision experiments. These functions run the stimforge program.
%
%   apply         - Apply steps to one image.
%   generate      - Make an imageset from a recipe.
%   read_set      - Open an imageset.
%   read_stimulus - Read one of its images, with its mask.
%   decode        - Decode categories from features or a recording.
%   run           - Run any other command.
%   read_results  - Read a folder of results.
%   read_table    - Read a CSV file that stimforge wrote.
