classdef TaskSession < handle
% Plays a list frame by frame. Times are in milliseconds.

    properties
        screen
        layout
        data
        % The scenes that every trial may need, and the one that is on the screen.
        blank
        cross
        feedback
        scene
        % When the last frame appeared, and what has been pressed since the one before.
        time
        presses
        zero = 0
        follows_pause = true
        rests_with_cross = true
        % What has happened in the trial so far.
        record
        frame_names
        frame_times
    end

    methods
        function self = TaskSession(screen, layout, data)
            self.screen = screen;
            self.layout = layout;
            self.data = data;
            scenes = screen.load({layout.plain(false, 0), layout.plain(true, 0), layout.feedback('Right'), ...
                                  layout.feedback('Wrong'), layout.feedback('Too slow')});
            self.blank = scenes{1};
            self.cross = scenes{2};
            self.feedback = struct('right', scenes{3}, 'wrong', scenes{4}, 'none', scenes{5});
        end

        function play(self, items)
            is_unpaused = cellfun(@(item) strcmp(item.kind, 'trial') && ~item.self_paced, items);
            starts = unique([1; find(~is_unpaused(:)); numel(items) + 1]);
            try
                self.show(self.blank, true);
                self.zero = self.time;
                for stretch = 1:numel(starts) - 1
                    self.play_stretch(items(starts(stretch):starts(stretch + 1) - 1), items(starts(stretch):end));
                end
                self.show(self.blank, true);
            catch fault
                if ~strcmp(fault.identifier, 'stimforge:escape')
                    rethrow(fault);
                end
            end
        end

        function play_stretch(self, items, items_left)
            % An item and all the trials that follow it without a pause. Their pictures are loaded first.
            if ~isempty(self.scene.images) || ~isempty(self.scene.texts)
                self.show(self.blank, true);
            end
            scenes = cell(1, numel(items));
            for index = 1:numel(items)
                item = items{index};
                if strcmp(item.kind, 'trial')
                    for screen = 1:numel(item.screens)
                        scenes{index}{screen} = self.layout.screen(item, screen);
                    end
                else
                    scenes{index} = {self.layout.message(item, TaskSession.first(items_left, 'progress'), ...
                                                         TaskSession.first(items_left, 'response'))};
                end
            end
            scenes = mat2cell(self.screen.load([scenes{:}]), 1, cellfun(@numel, scenes));
            self.follows_pause = true;
            for index = 1:numel(items)
                if strcmp(items{index}.kind, 'trial')
                    self.play_trial(items{index}, scenes{index});
                else
                    self.play_message(items{index}, scenes{index}{1});
                end
            end
        end

        function show(self, scene, is_first_frame)
            self.scene = scene;
            [self.time, self.presses] = self.screen.show(scene, is_first_frame);
            self.follows_pause = false;
            if any(strcmp({self.presses.key}, 'escape'))
                error('stimforge:escape', 'Escape was pressed.');
            end
        end

        function due = is_due(self, moment)
            % Whether no later frame than the next is nearer to the moment.
            due = self.time + 1.5 * self.screen.frame_ms > moment;
        end

        function play_message(self, item, scene)
            keys = {'space', ''};
            if strcmp(item.kind, 'scanner')
                keys = {item.key};
            end
            self.show(scene, true);
            onset = self.time;
            times = [];
            while isempty(times)
                self.show(scene, false);
                for index = 1:numel(self.presses)
                    if any(strcmp(self.presses(index).key, keys)) && self.presses(index).time >= onset
                        times(end + 1) = self.presses(index).time;
                    end
                end
            end
            if strcmp(item.kind, 'scanner')
                self.zero = min(times);
                self.rests_with_cross = true;
            end
        end

        function play_trial(self, trial, scenes)
            self.record = struct('names', {{}}, 'onsets', [], 'dropped_frames', 0, 'opens', Inf, 'closes', Inf, ...
                                 'choice', '', 'side', '', 'rt', []);
            self.frame_names = {};
            self.frame_times = [];
            try
                self.wait_for_onset(trial);
                for index = 1:numel(scenes)
                    self.play_screen(trial, index, scenes{index});
                    if trial.feedback && ~isempty(trial.response) && index == trial.response.to_screen + 1
                        self.play_feedback(trial);
                    end
                end
            catch fault
                % An answer is kept even if the session stops before its trial has ended.
                self.write(trial, ~isempty(self.record.rt));
                rethrow(fault);
            end
            self.write(trial, true);
            self.rests_with_cross = trial.screens(end).cross;
        end

        function wait_for_onset(self, trial)
            rests = {self.blank, self.cross};
            while ~isempty(trial.onset_ms) && ~self.is_due(self.zero + trial.onset_ms)
                self.show(rests{1 + self.rests_with_cross}, false);
                self.frame_names{end + 1} = '';
                self.frame_times(end + 1) = self.time;
            end
        end

        function moment = end_of(self, trial, index, onset)
            if isempty(trial.screens(index).ms)
                moment = Inf;
            elseif ~isempty(trial.onset_ms) && index == numel(trial.screens)
                % The last screen makes up for rounding and for dropped frames.
                moment = self.zero + trial.onset_ms + sum([trial.screens.ms]);
            else
                moment = onset + round(trial.screens(index).ms / self.screen.frame_ms) * self.screen.frame_ms;
            end
        end

        function play_screen(self, trial, index, scene)
            response = trial.response;
            name = trial.screens(index).name;
            self.show_in_trial(name, scene, true);
            % The list counts screens from 0.
            if ~isempty(response) && index == response.from_screen + 1
                self.record.opens = self.time;
            elseif ~isempty(response) && index == response.to_screen + 2
                self.record.closes = min(self.record.closes, self.time);
            end
            ends_on_answer = ~isempty(response) && index == response.to_screen + 1 && response.ends_screen;
            ending = self.end_of(trial, index, self.time);
            self.take_presses(response);
            while ~(ends_on_answer && ~isempty(self.record.rt)) && ~self.is_due(ending)
                self.show_in_trial(name, scene, false);
                self.take_presses(response);
            end
        end

        function take_presses(self, response)
            [~, order] = sort([self.presses.time]);
            for index = reshape(order, 1, [])
                press = self.presses(index);
                if ~isempty(self.record.rt) || press.time < self.record.opens || press.time >= self.record.closes
                    continue
                end
                for option = reshape(response.options, 1, [])
                    if isempty(press.place)
                        is_chosen = ~isempty(option.key) && strcmp(press.key, option.key);
                    else
                        box = TaskLayout.box_of(option);
                        is_chosen = all(abs(press.place - box(1:2)) < box(3:4) / 2);
                    end
                    if is_chosen
                        self.record.choice = option.choice;
                        self.record.side = option.side;
                        self.record.rt = press.time - self.record.opens;
                        break
                    end
                end
            end
        end

        function play_feedback(self, trial)
            self.record.closes = -Inf;
            scene = self.feedback.wrong;
            if strcmp(self.record.choice, trial.response.correct)
                scene = self.feedback.right;
            elseif isempty(self.record.rt)
                scene = self.feedback.none;
            end
            self.show_in_trial('(feedback)', scene, true);
            ending = self.time + 800;
            while ~self.is_due(ending)
                self.show_in_trial('(feedback)', scene, false);
            end
        end

        function show_in_trial(self, name, scene, is_first_frame)
            before = self.time;
            was_paused = self.follows_pause;
            self.show(scene, is_first_frame);
            if ~was_paused
                dropped = max(0, round((self.time - before) / self.screen.frame_ms) - 1);
                self.record.dropped_frames = self.record.dropped_frames + dropped;
            end
            if is_first_frame
                self.record.names{end + 1} = name;
                self.record.onsets(end + 1) = self.time;
            end
            self.frame_names{end + 1} = name;
            self.frame_times(end + 1) = self.time;
        end

        function write(self, trial, has_row)
            if has_row
                self.record.onsets = [self.record.onsets, self.time + self.screen.frame_ms] - self.zero;
                self.data.add_trial(trial, self.record, self.screen.frame_ms);
            end
            self.data.add_frames(trial, self.frame_names, self.frame_times - self.zero);
        end
    end

    methods (Static)
        function value = first(items, name)
            % The first value of this name that any item has.
            value = [];
            for index = 1:numel(items)
                if isfield(items{index}, name) && ~isempty(items{index}.(name))
                    value = items{index}.(name);
                    return
                end
            end
        end
    end
end
