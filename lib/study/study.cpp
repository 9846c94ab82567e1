#include "stimforge/study/study.hpp"

#include <algorithm>
#include <memory>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/paths.hpp"
#include "stimforge/report/results_folder.hpp"
#include "stimforge/study/study_keys.hpp"

namespace stimforge::analysis {
namespace {

/// What would be wrong usage on a command line is bad data in a file.
void as_bad_data(const std::string& where, const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    fail("{}: {}", where, error.what());
  }
}

ColumnNames read_columns(TomlSection& parent, const Texts& roles) {
  TomlSection section = parent.section("columns");
  ColumnNames names;
  for (const std::string& role : roles) {
    if (const auto name = section.text(role)) names[role] = *name;
  }
  section.finish();
  return names;
}

class StudyReader {
 public:
  explicit StudyReader(const Path& file) : folder_(file.parent_path()), root_(TomlSection::read(file)) {
    study_.inputs = {file};
    study_.title = root_.text("title").value_or(file.stem().string());
    study_.seed = root_.integer("seed", 0).value_or(0);
    with_section("stimuli", &StudyReader::read_stimuli);
    with_section("decoder", &StudyReader::read_decoder);
    read_entries("observers", &StudyReader::read_observers);
    read_entries("recordings", &StudyReader::read_recording);
    read_entries("models", &StudyReader::read_model);
    for (const auto& [name, path] : set_models_)
      add({name, false, ModelEntry{{path}, components_}}, root_.where("stimuli"));
    with_section("behavior", &StudyReader::read_behavior);
    with_section("compare", &StudyReader::read_comparison);
    with_section("tests", &StudyReader::read_tests);
    with_section("neural", &StudyReader::read_neural);
    with_section("transfer", &StudyReader::read_transfer);
    with_section("alignment", &StudyReader::read_alignment);
    root_.finish();
    if (study_.entries.empty())
      fail("{}: there is nothing to analyse; add [[observers]], [[recordings]], [[models]] or an imageset",
           file.string());
    if (study_.stimuli.path.empty() &&
        !std::holds_alternative<ObserverEntry>(study_.entries.front().source)) {
      fail("{}: [stimuli] needs a 'set' or a 'table' that gives each stimulus's category", file.string());
    }
  }

  [[nodiscard]] const Study& study() const { return study_; }

 private:
  using Source = decltype(Entry::source);

  void with_section(const std::string& key, void (StudyReader::*reader)(TomlSection&)) {
    TomlSection section = root_.section(key);
    (this->*reader)(section);
    section.finish();
  }

  Path input(const TomlSection& section, const std::string& key, const Path& name) {
    Path path = (folder_ / name).lexically_normal();
    if (!std::filesystem::exists(folder_ / name))
      fail("{}: {} does not exist", section.where(key), path.string());
    // Through a link, "a/.." is not the folder that holds a.
    if (!std::filesystem::exists(path) || !std::filesystem::equivalent(path, folder_ / name))
      path = folder_ / name;
    return study_.inputs.emplace_back(path);
  }

  Path optional_input(TomlSection& section, const std::string& key) {
    const auto name = section.text(key);
    return name ? input(section, key, *name) : Path();
  }

  std::vector<Path> matching_inputs(TomlSection& section, const std::string& key) {
    std::vector<Path> paths;
    for (const std::string& pattern : section.list(key).value_or(Texts())) {
      if (std::filesystem::exists(folder_ / pattern)) {
        paths.push_back(input(section, key, pattern));
        continue;
      }
      const std::vector<Path> found = matching_paths(folder_, pattern);
      if (found.empty()) fail("{}: no file matches {}", section.where(key), (folder_ / pattern).string());
      for (const Path& path : found) paths.push_back(study_.inputs.emplace_back(path));
    }
    return paths;
  }

  /// A misspelt key is the likelier cause of a missing one, so those are reported first.
  static void require(const TomlSection& section, const std::string& key, bool given) {
    section.finish();
    if (!given) fail("{}: '{}' is missing", section.where(key), key);
  }

  void add(Entry entry, const std::string& where) {
    for (const Entry& other : study_.entries) {
      if (file_name_for(other.name) != file_name_for(entry.name)) continue;
      fail("{}: the names '{}' and '{}' would share their files; change one", where, other.name, entry.name);
    }
    study_.entries.push_back(std::move(entry));
  }

  void read_entries(const std::string& key, Source (StudyReader::*reader)(TomlSection&)) {
    for (TomlSection& section : root_.sections(key)) {
      const std::string name(trim(section.text("name").value_or("")));
      const bool simulated = section.truth("simulated").value_or(false);
      Source source = (this->*reader)(section);
      require(section, "name", !name.empty());
      add({name, simulated, std::move(source)}, section.where("name"));
    }
  }

  Source read_observers(TomlSection& section) {
    ObserverEntry entry{matching_inputs(section, "trials"), {read_columns(section, trial_roles())}};
    read(section, "stimulus_pattern", entry.reading.stimulus_pattern);
    read_choice(section, "missed", missed_names(), entry.reading.missed);
    read(section, "exclude_conditions", entry.reading.excluded_conditions);
    read(section, "factors", entry.reading.factors);
    read(section, "where", entry.reading.where);
    read(section, "sheet", entry.reading.sheet);
    TomlSection responses = section.section("responses");
    for (const std::string& key : responses.keys()) read(responses, key, entry.reading.responses[key]);
    require(section, "trials", !entry.tables.empty());
    return entry;
  }

  FeatureFile read_feature_file(TomlSection& section) {
    FeatureFile file{optional_input(section, "file")};
    read(section, "variable", file.reading.variable);
    read(section, "ignore", file.reading.ignored);
    read(section, "keep", file.reading.kept);
    read(section, "id_column", file.reading.id_column);
    read(section, "axes", file.reading.axes);
    read(section, "where", file.reading.where);
    return file;
  }

  Source read_recording(TomlSection& section) {
    RecordingEntry entry{read_feature_file(section), optional_input(section, "rows"),
                         read_columns(section, {"stimulus_id"})};
    RecordingOptions& options = entry.options;
    const auto first_bin = section.number("first_bin_ms");
    const auto bin = section.number("bin_ms");
    if (first_bin.has_value() != bin.has_value())
      fail("{}: 'first_bin_ms' and 'bin_ms' go together", section.where("bin_ms"));
    if (bin) options.time = TimeAxis{*first_bin, *bin};
    if (const auto ends = section.list("window_ms")) {
      as_bad_data(section.where("window_ms"), [&] { options.window = parse_window(*ends); });
    }
    read(section, "onset", entry.file.reading.onset);
    read(section, "region", options.region);
    read_count(section, "sites", options.selection.count);
    options.selection.threshold = section.number("min_reliability");
    require(section, "file", !entry.file.path.empty());
    return entry;
  }

  Source read_model(TomlSection& section) {
    ModelEntry entry{read_feature_file(section), components_};
    read_count(section, "components", entry.components, 0);
    read(section, "architecture", entry.architecture);
    require(section, "file", !entry.file.path.empty());
    return entry;
  }

  void read_stimuli(TomlSection& section) {
    StimulusOptions& stimuli = study_.stimuli;
    const Path set = optional_input(section, "set");
    const Path table = optional_input(section, "table");
    if (!set.empty() && !table.empty())
      fail("{}: give a 'set' or a 'table', not both", section.where("table"));
    if (!set.empty() && !std::filesystem::is_directory(set))
      fail("{}: a 'set' is the folder of an imageset", section.where("set"));
    stimuli.path = set.empty() ? table : set;
    stimuli.labelling.columns = read_columns(section, label_roles());
    read(section, "factors", stimuli.labelling.factors);
    read(section, "independent", stimuli.labelling.independent);
    if (stimuli.path.empty() && !stimuli.labelling.factors.empty())
      fail("{}: 'factors' names columns of a 'set' or a 'table'", section.where("factors"));
    read(section, "baseline", stimuli.baseline);
    read(section, "contrasts", stimuli.contrasts);
    const auto wanted = [&](const std::string& key) {
      const bool value = section.truth(key).value_or(!set.empty());
      if (value && set.empty()) fail("{}: '{}' needs the images of a 'set'", section.where(key), key);
      return value;
    };
    if (wanted("pixels")) set_models_.emplace_back("pixels", set);
    if (wanted("features")) set_models_.emplace_back("low-level features", Path());
  }

  void read_decoder(TomlSection& section) {
    DecoderOptions& decoder = *study_.decoder;
    read_choice(section, "kind", decoder_names(), decoder.kind);
    decoder.rule = choice<Rule>(section, "rule", rule_names());
    decoder.cost = section.number("cost");
    read(section, "calibrate", decoder.calibrate);
    read_positive(section, "penalties", decoder.penalties);
    read_count(section, "folds", decoder.folds, 2);
    read_count(section, "repetitions", decoder.repetitions);
    read_count(section, "components", components_, 0);
    as_bad_data(section.where("kind"), [&] { decoder.check(); });
    if (!section.truth("enabled").value_or(true)) study_.decoder.reset();
  }

  void read_behavior(TomlSection& section) {
    read_choice(section, "average", average_names(), study_.comparison.pools.average);
    read_count(section, "splits", study_.comparison.splits);
  }

  void check_entry_names(const TomlSection& section, const std::string& key, const Texts& names) const {
    Texts known(study_.entries.size());
    std::ranges::transform(study_.entries, known.begin(), &Entry::name);
    for (const std::string& name : names) {
      if (std::ranges::count(known, name) == 0)
        fail("{}: {}", section.where(key), unknown_name("name", name, known));
    }
  }

  void read_comparison(TomlSection& section) {
    ComparisonOptions& options = study_.comparison;
    read(section, "pair", options.pair);
    check_entry_names(section, "pair", options.pair);
    if (!options.pair.empty() && (options.pair.size() != 2 || options.pair[0] == options.pair[1])) {
      fail("{}: 'pair' must be two different names", section.where("pair"));
    }
    read_choice(section, "correlation", correlation_names(), options.correlation);
    read(section, "interval", options.interval);
    read_count(section, "bootstraps", options.bootstraps, 0);
    read_count(section, "permutations", options.permutations, 0);
    read(section, "corrected", options.corrected);
    read_count(section, "pool_draws", options.pools.draws);
    read_choice(section, "sigmoid", {"hyperbola", "logistic"}, options.pools.form, Form::hyperbola);
  }

  void read_tests(TomlSection& section) {
    ComparisonOptions& options = study_.comparison;
    read(section, "paired", options.tests.paired);
    read(section, "welch", options.tests.welch);
    read(section, "correct_ties", options.tests.correct_ties);
    read(section, "holm", options.holm);
  }

  void read_neural(TomlSection& section) {
    NeuralOptions& options = study_.neural;
    read_count(section, "splits", options.splits, 0);
    read(section, "sweeps", options.sweeps);
    read_count(section, "repetitions", options.repetitions);
    read(section, "window_step_ms", options.window_step);
    read_positive(section, "window_widths_ms", options.window_widths);
    read_count(section, "window_splits", options.window_splits);
    read(section, "min_consistency", options.least_consistency);
    read_positive(section, "site_counts", options.site_counts);
    read_positive(section, "trial_counts", options.trial_counts);
    read_count(section, "draws", options.draws);
  }

  void read_transfer(TomlSection& section) {
    TransferStudy& options = study_.transfer;
    study_.transfer_wanted = section.truth("enabled");
    if (!study_.transfer_wanted && root_.is_section("transfer")) study_.transfer_wanted = true;
    read(section, "train", options.splits.train);
    read_count(section, "held_out", options.splits.held_out);
    read_count(section, "splits", options.splits.splits);
    read_positive(section, "penalties", options.penalties);
    read(section, "styles", options.styles);
    options.swept = section.list("sweep");
    check_entry_names(section, "sweep", options.swept.value_or(Texts()));
    read_count(section, "sweep_splits", options.sweep_splits);
    read_positive(section, "site_counts", options.site_counts);
    read_positive(section, "image_counts", options.image_counts);
    read_choice(section, "form", {"anchored", "product", "plain"}, options.form, Form::anchored);
    read_count(section, "predict_sites", options.predicted_sites);
    read_count(section, "predict_images", options.predicted_images);
    TomlSection human = section.section("human");
    for (const std::string& style : human.keys()) {
      const double accuracy = options.human[style] = *human.number(style);
      if (accuracy < 0 || accuracy > 1)
        fail("{}: an accuracy runs from 0 to 1, not {}", human.where(style), accuracy);
    }
  }

  void read_alignment(TomlSection& section) {
    AlignmentOptions& options = study_.alignment;
    read(section, "recording", options.recording);
    if (!options.recording.empty()) check_entry_names(section, "recording", {options.recording});
    read_choice(section, "regression", regression_names(), options.predictivity.regression);
    read_count(section, "components", options.predictivity.components);
    read(section, "penalty", options.predictivity.penalty);
    read_count(section, "splits", options.splits);
    read_choice(section, "ceiling", ceiling_rule_names(), options.ceiling);
    options.scores = optional_input(section, "scores");
    options.columns = read_columns(section, {"model", "alignment", "accuracy"});
  }

  Path folder_;
  TomlSection root_;
  Study study_;
  std::optional<int> components_;
  std::vector<std::pair<std::string, Path>> set_models_;
};

}  // namespace

Study read_study(const Path& file) { return StudyReader(file).study(); }

}  // namespace stimforge::analysis
