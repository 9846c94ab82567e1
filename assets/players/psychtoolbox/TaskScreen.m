classdef TaskScreen < handle
% The window, the keyboards and the mouse. Times are in milliseconds. A box is [x, y, width, height] on the flat
% screen, in viewing distances from its centre, and y is up.

    properties
        folder
        ground
        window
        pixels
        width
        height
        frame_ms
        photodiode
        send_trigger
        keyboards
        texture_names = {}
        textures = []
        trigger = 0
        shows_pointer = false
        was_clicked = true
        polled = 0
    end

    methods
        function self = TaskScreen(folder, ground, options, settings, send_trigger)
            self.folder = folder;
            self.ground = ground;
            self.send_trigger = send_trigger;
            if isempty(options.screen)
                options.screen = max(Screen('Screens'));
            end
            % Level 3 keeps Psychtoolbox's warnings, and leaves out its white screen.
            Screen('Preference', 'VisualDebugLevel', 3);
            [self.window, rect] = Screen('OpenWindow', options.screen, ground);
            self.pixels = rect(3:4);
            self.width = options.width_cm / options.distance_cm;
            self.height = self.width * self.pixels(2) / self.pixels(1);
            self.frame_ms = 1000 * Screen('GetFlipInterval', self.window);
            side = settings.photodiode_cm / options.distance_cm;
            if side > 0
                self.photodiode = [settings.photodiode_corner .* ([self.width, self.height] - side) / 2, side, side];
            end
            % A scanner and a button box are keyboards of their own, and only a queue catches their short pulses.
            KbName('UnifyKeyNames');
            self.keyboards = GetKeyboardIndices();
            for keyboard = self.keyboards
                KbQueueCreate(keyboard);
                KbQueueStart(keyboard);
            end
            ListenChar(-1);
            HideCursor(self.window);
            Priority(MaxPriority(self.window));
        end

        function rects = rects_of(self, boxes)
            % One column for each row of boxes. Edges fall between pixels.
            boxes = boxes * self.pixels(1) / self.width;
            centres = [floor(self.pixels(1) / 2) + round(boxes(:, 1)), floor(self.pixels(2) / 2) - round(boxes(:, 2))];
            halves = max(1, round(boxes(:, 3:4) / 2));
            rects = [centres - halves, centres + halves]';
        end

        function scenes = load(self, scenes)
            % Makes these scenes ready to draw, and lets go of all other pictures.
            names = {};
            loaded = [];
            for index = 1:numel(scenes)
                scene = scenes{index};
                scene.picture_rects = self.rects_of(scene.picture_boxes);
                scene.rects = self.rects_of(scene.boxes);
                scene.texts = cellfun(@(text) self.place_text(text), scene.texts, 'UniformOutput', false);
                scene.textures = zeros(1, numel(scene.images));
                for picture = 1:numel(scene.images)
                    sides = scene.picture_rects(3:4, picture) - scene.picture_rects(1:2, picture);
                    name = sprintf('%s %d %d', scene.images{picture}, sides);
                    if ~any(strcmp(name, names))
                        names{end + 1} = name;
                        loaded(end + 1) = self.texture_of(name, scene.images{picture}, sides);
                    end
                    scene.textures(picture) = loaded(strcmp(name, names));
                end
                scenes{index} = scene;
            end
            for texture = reshape(setdiff(self.textures, loaded), 1, [])
                Screen('Close', texture);
            end
            self.texture_names = names;
            self.textures = loaded;
            Screen('PreloadTextures', self.window);
            % Preloading leaves specks in the next frame.
            Screen('FillRect', self.window, self.ground);
        end

        function texture = texture_of(self, name, image, sides)
            texture = self.textures(strcmp(name, self.texture_names));
            if ~isempty(texture)
                return
            end
            [levels, palette] = imread(fullfile(self.folder, image));
            if ~isempty(palette) && ~islogical(levels)
                levels = ind2rgb(levels, palette);
            end
            levels = im2double(levels);
            % The graphics card would shrink it without filtering, which turns fine detail into false patterns.
            across = TaskScreen.cubic_weights(size(levels, 2), sides(1));
            down = TaskScreen.cubic_weights(size(levels, 1), sides(2));
            resized = zeros(sides(2), sides(1), size(levels, 3), 'uint8');
            for channel = 1:size(levels, 3)
                resized(:, :, channel) = 255 * (down * levels(:, :, channel) * across');
            end
            texture = Screen('MakeTexture', self.window, resized);
        end

        function [time, presses] = show(self, scene, is_first_frame)
            for picture = 1:numel(scene.textures)
                Screen('DrawTexture', self.window, scene.textures(picture), [], scene.picture_rects(:, picture)', 0, 0);
            end
            if ~isempty(scene.grays)
                Screen('FillRect', self.window, repmat(scene.grays, 3, 1), scene.rects);
            end
            for index = 1:numel(scene.texts)
                self.draw_text(scene.texts{index});
            end
            if scene.shows_pointer && ~self.shows_pointer
                SetMouse(floor(self.pixels(1) / 2), floor(self.pixels(2) / 2), self.window);
                ShowCursor('Arrow', self.window);
            elseif self.shows_pointer && ~scene.shows_pointer
                HideCursor(self.window);
            end
            self.shows_pointer = scene.shows_pointer;
            time = 1000 * Screen('Flip', self.window);
            code = scene.trigger * is_first_frame;
            if code || self.trigger
                self.send_trigger(code);
            end
            self.trigger = code;
            presses = self.read_presses(time);
        end

        function text = place_text(self, text)
            text.pixels = max(1, floor(text.letter_height * self.pixels(1) / self.width));
            text.rect = self.rects_of(text.box)';
            if ~text.is_paragraph
                Screen('TextSize', self.window, text.pixels);
                text.rect = CenterRect(Screen('TextBounds', self.window, text.codes), text.rect);
            end
        end

        function draw_text(self, text)
            Screen('TextSize', self.window, text.pixels);
            if text.is_paragraph
                line_length = floor(text.box(3) / (0.6 * text.letter_height));
                DrawFormattedText(self.window, text.codes, 'center', 'center', 255, line_length, 0, 0, 1.2, 0, ...
                                  text.rect);
            else
                % DrawFormattedText is too slow for many buttons in each frame.
                Screen('DrawText', self.window, text.codes, text.rect(1), text.rect(2), 255);
            end
        end

        function presses = read_presses(self, now)
            % Each is a key, or else a click at a place.
            presses = struct('time', {}, 'key', {}, 'place', {});
            for keyboard = self.keyboards
                while KbEventAvail(keyboard)
                    event = KbEventGet(keyboard);
                    if event.Pressed
                        % KbName has 'LeftArrow' for left, and '5%' for 5.
                        key = regexprep(lower(char(KbName(event.Keycode))), {'arrow$', '^(\d)\W$'}, {'', '$1'});
                        presses(end + 1) = struct('time', 1000 * event.Time, 'key', key, 'place', []);
                    end
                end
            end
            [x, y, buttons] = GetMouse(self.window);
            if buttons(1) && ~self.was_clicked
                % The mouse is read once a frame, so the best guess of its time is the middle of the last frame.
                place = ([x, y] - self.pixels / 2) .* [1, -1] * self.width / self.pixels(1);
                presses(end + 1) = struct('time', (self.polled + now) / 2, 'key', '', 'place', place);
            end
            self.was_clicked = buttons(1);
            self.polled = now;
        end
    end

    methods (Static)
        function weights = cubic_weights(from, to)
            % The matrix that resamples a line of pixels, with a cubic kernel that widens when the line shrinks.
            d = abs(((1:to)' - 0.5) * from / to - ((1:from) - 0.5)) / max(1, from / to);
            weights = (d <= 1) .* ((1.5 * d - 2.5) .* d .* d + 1) + ...
                      (d > 1 & d < 2) .* (((2.5 - 0.5 * d) .* d - 4) .* d + 2);
            weights = sparse(weights ./ sum(weights, 2));
        end

        function close()
            Priority(0);
            ListenChar(0);
            for keyboard = GetKeyboardIndices()
                KbQueueRelease(keyboard);
            end
            sca();
        end
    end
end
