classdef TaskData < handle
% A session's two new CSV files. Rows are handed to the system at once.

    properties
        task
        observer
        trials_path
        frames_path
    end

    methods
        function self = TaskData(folder, task, options)
            self.task = task;
            self.observer = options.observer;
            stem = sprintf('%s_list%d_%s', options.observer, options.list, datestr(now(), 'yyyymmdd_HHMMSS'));
            name = [stem, '.csv'];
            attempt = 1;
            while exist(fullfile(folder, name), 'file') || exist(fullfile(folder, 'frames', name), 'file')
                attempt = attempt + 1;
                name = sprintf('%s_%d.csv', stem, attempt);
            end
            self.trials_path = fullfile(folder, name);
            self.frames_path = fullfile(folder, 'frames', name);
            % If this fails, the next line says so.
            [~] = mkdir(fullfile(folder, 'frames'));
            TaskData.append(self.frames_path, {'trial_number', 'screen', 'time_ms'}, '');
        end

        function add_frames(self, trial, names, times)
            % A frame without a name came before the trial.
            numbers = repmat(trial.row(strcmp(self.task.columns, 'trial_number')), size(names));
            numbers(cellfun(@isempty, names)) = {''};
            cells = [numbers; names; num2cell(times)];
            if ~isempty(cells)
                TaskData.append(self.frames_path, {}, sprintf('%s,%s,%.1f\r\n', cells{:}));
            end
        end

        function add_trial(self, trial, record, frame_ms)
            % The record's times are on the run's clock, and its last onset is that of whatever follows the trial.
            correct = '';
            if ~isempty(trial.response)
                correct = sprintf('%d', strcmp(record.choice, trial.response.correct));
            end
            screens = reshape(self.task.screens, 1, []);
            lasted = diff(record.onsets);
            durations = cellfun(@(name) TaskData.tenths(lasted(strcmp(name, record.names))), screens, ...
                                'UniformOutput', false);
            measures = {'choice', 'side', 'correct', 'rt', 'onset_ms', 'frame_ms', 'dropped_frames'};
            columns = [{'observer'}, reshape(self.task.columns, 1, []), measures, strcat(screens, '_ms')];
            row = [{self.observer}, reshape(trial.row, 1, []), ...
                   {record.choice, record.side, correct, TaskData.tenths(record.rt), ...
                    TaskData.tenths(record.onsets(1)), sprintf('%.3f', frame_ms), ...
                    sprintf('%d', record.dropped_frames)}, durations];
            TaskData.append(self.trials_path, columns, TaskData.line_of(row));
        end
    end

    methods (Static)
        function text = tenths(milliseconds)
            text = sprintf('%.1f', milliseconds);
        end

        function line = line_of(cells)
            is_quoted = ~cellfun(@isempty, regexp(cells, '[",\r\n]', 'once'));
            cells(is_quoted) = cellfun(@(text) ['"', strrep(text, '"', '""'), '"'], cells(is_quoted), ...
                                       'UniformOutput', false);
            line = [strjoin(cells, ','), char([13, 10])];
        end

        function append(path, columns, text)
            mark = uint8([]);
            if ~exist(path, 'file')
                % Without this mark, Excel does not read the file as UTF-8.
                mark = uint8([239, 187, 191]);
                text = [TaskData.line_of(columns), text];
            end
            bytes = [mark, unicode2native(text, 'UTF-8')];
            [file, reason] = fopen(path, 'a');
            if file < 0
                error('stimforge:data', 'Data cannot be written to %s: %s.', path, reason);
            end
            written = fwrite(file, bytes);
            if fclose(file) ~= 0 || written ~= numel(bytes)
                error('stimforge:data', 'Data cannot be written to %s. Check that the disk is not full.', path);
            end
        end
    end
end
