classdef TaskLayout
% What each screen looks like. A scene has pictures, gray boxes over them, and texts on top. Lengths are TaskScreen's.

    properties
        width
        height
        photodiode
        letter_height
        cross
    end

    methods
        function self = TaskLayout(task, screen)
            self.width = screen.width;
            self.height = screen.height;
            self.photodiode = screen.photodiode;
            self.letter_height = min(self.height, 0.75 * self.width) / 32;
            self.cross = TaskLayout.span(task.cross_deg) * [0, 0, 1, 0.2; 0, 0, 0.2, 1];
            excess = max(TaskLayout.span(task.extent_deg(:)') ./ [self.width, self.height]);
            if excess > 1
                error('stimforge:setup', ['The task needs %g by %g degrees, which do not fit on this screen. Check ' ...
                      'the screen''s width and distance, or bring it to %d%% of that distance.'], ...
                      task.extent_deg(1), task.extent_deg(2), floor(100 / excess));
            end
        end

        function scene = plain(self, has_cross, trigger)
            scene = struct('images', {{}}, 'picture_boxes', zeros(0, 4), 'boxes', zeros(0, 4), 'grays', [], ...
                           'texts', {{}}, 'trigger', trigger, 'shows_pointer', false);
            if has_cross
                scene.boxes = self.cross;
                scene.grays = [255, 255];
            end
            if ~isempty(self.photodiode)
                scene.boxes(end + 1, :) = self.photodiode;
                scene.grays(end + 1) = 255 * (trigger > 0);
            end
        end

        function scene = add_text(self, scene, words, box, is_paragraph)
            % MATLAB holds text as UTF-16 and Octave as UTF-8. Psychtoolbox takes code points from either.
            codes = double(typecast(unicode2native(words, 'UTF-32LE'), 'uint32'));
            letters = self.letter_height;
            if ~is_paragraph
                letters = min(letters, box(3) / (0.7 * numel(codes)));
            end
            scene.texts{end + 1} = struct('codes', codes, 'box', box, 'letter_height', letters, ...
                                          'is_paragraph', is_paragraph);
        end

        function scene = feedback(self, words)
            scene = self.add_text(self.plain(false, 0), words, [0, 0, self.width / 2, self.letter_height], false);
        end

        function scene = screen(self, trial, index)
            screen = trial.screens(index);
            scene = self.plain(screen.cross, screen.trigger);
            for picture = reshape(screen.pictures, 1, [])
                scene.images{end + 1} = picture.image;
                scene.picture_boxes(end + 1, :) = TaskLayout.box_of(picture);
            end
            response = trial.response;
            if isempty(response) || index <= response.from_screen || index > response.to_screen + 1
                return
            end
            scene.shows_pointer = TaskLayout.needs_pointer(response);
            for option = reshape(response.options, 1, [])
                if ~isempty(option.label)
                    scene.boxes = [TaskLayout.box_of(option); scene.boxes];
                    scene.grays = [64, scene.grays];
                    scene = self.add_text(scene, option.label, TaskLayout.box_of(option), false);
                end
            end
        end

        function scene = message(self, item, progress, response)
            scene = self.plain(false, 0);
            lines = {item.text};
            box = [0, 0, min(0.9 * self.width, 40 * self.letter_height), 0.48 * self.height];
            if strcmp(item.kind, 'message')
                if ~isempty(response)
                    lines{end + 1} = TaskLayout.how_to_answer(response);
                end
                lines{end + 1} = 'Press the space bar to go on.';
                if ~isempty(item.legend)
                    box(2) = self.height / 4;
                    scene = self.add_legend(scene, item.legend);
                end
                if any(progress)
                    bar = [0, -0.46 * self.height, self.width / 2, self.letter_height / 3];
                    done = bar(3) * progress;
                    scene.boxes = [scene.boxes; bar; (done - bar(3)) / 2, bar(2), done, bar(4)];
                    scene.grays = [scene.grays, 64, 255];
                end
            end
            scene = self.add_text(scene, strjoin(lines, char([10, 10])), box, true);
        end

        function scene = add_legend(self, scene, entries)
            % A grid of named pictures in the lower half of the screen, with as many columns as makes them largest.
            counts = numel(entries):-1:1;
            [side, best] = max(min(0.9 * self.width ./ counts, 0.42 * self.height ./ ceil(numel(entries) ./ counts)));
            for index = 1:numel(entries)
                x = (mod(index - 1, counts(best)) - (counts(best) - 1) / 2) * side;
                top = -floor((index - 1) / counts(best)) * side;
                scene.images{end + 1} = entries(index).image;
                scene.picture_boxes(end + 1, :) = [x, top - 0.38 * side, 0.72 * side, 0.72 * side];
                scene = self.add_text(scene, entries(index).label, [x, top - 0.86 * side, side, 0.2 * side], false);
            end
        end
    end

    methods (Static)
        function length = span(degrees)
            length = 2 * tand(degrees / 2);
        end

        function box = box_of(item)
            box = [tand([item.x_deg, item.y_deg]), TaskLayout.span([item.width_deg, item.height_deg])];
        end

        function is_needed = needs_pointer(response)
            is_needed = any([response.options.width_deg] > 0 & cellfun(@isempty, {response.options.key}));
        end

        function words = how_to_answer(response)
            if TaskLayout.needs_pointer(response)
                words = 'Click on your answer.';
                return
            end
            keys = regexprep(upper({response.options.key}), {'^LEFT$', '^RIGHT$', '^SPACE$'}, ...
                             {'the left arrow', 'the right arrow', 'the space bar'});
            for index = find(~cellfun(@isempty, {response.options.label}))
                keys{index} = [keys{index}, ' for ', response.options(index).label];
            end
            words = ['Answer with ', strjoin(keys, ' or '), '.'];
        end
    end
end
