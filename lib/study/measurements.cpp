#include "stimforge/study/measurements.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/decode/population.hpp"
#include "stimforge/study/caveats.hpp"
#include "stimforge/study/set_features.hpp"

namespace stimforge::analysis {
namespace {

constexpr int ceiling_splits = 10;
constexpr int most_image_counts = 9;

/// Multiples of the number of categories, so that each is balanced.
Indices default_image_counts(int categories, int most) {
  const int step = categories * ((most / categories + most_image_counts - 1) / most_image_counts);
  Indices counts;
  for (int count = step; count <= most; count += step) counts.push_back(count);
  return counts;
}

class Measurer {
 public:
  Measurer(Study study, const Progress& progress) : done_{std::move(study)}, progress_(progress) {}

  Measurements run() {
    read_stimuli();
    for (const Entry& entry : study().entries) {
      System system{entry.name, entry.simulated};
      with_context(entry.name,
                   [&] { std::visit([&](const auto& source) { measure(source, system); }, entry.source); });
      done_.systems.push_back(std::move(system));
    }
    return std::move(done_);
  }

 private:
  [[nodiscard]] const Study& study() const { return done_.study; }
  [[nodiscard]] const Labels& labels() const { return done_.labels(); }

  void read_stimuli() {
    const StimulusOptions& stimuli = study().stimuli;
    if (stimuli.path.empty()) {
      const auto& first = std::get<ObserverEntry>(study().entries.front().source);
      Labels seen = read_trials(first.tables, first.reading).stimuli;
      const Indices rows = first_indices(seen.size());
      done_.table = {"the trials of " + study().entries.front().name, std::move(seen), rows, true};
    } else {
      if (std::filesystem::is_directory(stimuli.path)) done_.set.emplace(stimuli.path);
      done_.table = read_label_file(stimuli.path, stimuli.columns);
    }
    for (const Texts& names : {Texts{stimuli.baseline}, stimuli.contrasts, study().transfer.styles}) {
      for (const std::string& name : names) check_condition(name);
    }
    for (const auto& style : study().transfer.human) check_condition(style.first);
    if (std::holds_alternative<ObserverEntry>(study().entries.back().source)) return;

    note_caveats(labels(), progress_);
    const TransferOptions& transfer = study().transfer.splits;
    with_context(done_.table.name, [&] {
      if (study().decoder) done_.decoder.emplace(labels(), *study().decoder, Random(study().seed));
      if (study().transfer_wanted.value_or(labels().condition.levels() > 1 &&
                                           labels().condition.find(transfer.train))) {
        done_.transfer_splits = draw_transfer_splits(labels(), transfer, done_.random("transfer"));
      }
    });
  }

  void check_condition(const std::string& name) const {
    if (name.empty() || labels().condition.find(name)) return;
    fail("{}: {}", study().inputs.front().string(),
         unknown_name("condition", name, labels().condition.names));
  }

  void measure(const ObserverEntry& entry, System& system) {
    const Progress named{progress_.advance,
                         [&](const std::string& note) { progress_.note(system.name + ": " + note); }};
    system.trials = on_stimuli(read_trials(entry.tables, entry.reading, named), entry.tables.front().string(),
                               done_.table);
    const PoolOptions& options = study().comparison.pools;
    system.signature =
        behavioral_signature(*system.trials, options.average, options.splits, done_.random("halves"));
    if (const auto unseen = labels().size() - defined_only(system.signature.accuracy).size()) {
      named.note(fmt::format("{} of the {} stimuli have no trials, and are left out of its comparisons.",
                             unseen, labels().size()));
    }
  }

  void measure(const RecordingEntry& entry, System& system) {
    Array array = read_features(entry.file, entry.columns, progress_);
    if (!entry.rows.empty()) label_rows(array, entry);
    TrialGroups trials = rows_by_stimulus(array, done_.table, progress_);
    const Responses& responses = system.responses.emplace(
        prepare_responses(std::move(array), std::move(trials), entry.options, done_.random("sites")));
    system.features = responses.recording.sites();
    read_out(responses.by_stimulus, system);
    if (!done_.decoder) return;
    system.signature.halves = decode_halves(*done_.decoder, responses.by_trial, responses.recording.trials,
                                            study().neural.splits, done_.random("halves"), progress_);
  }

  static void label_rows(Array& array, const RecordingEntry& entry) {
    const Table table = Table::read(entry.rows, expected_columns(entry.columns, {"stimulus_id"}));
    const Role id(table, entry.columns, "stimulus_id", {"image_id"});
    id.require();
    if (table.rows() != array.rows()) {
      fail("{} has {} rows, but {} is {}", table.name(), table.rows(), array.name,
           describe_shape(array.shape));
    }
    Texts ids(table.rows());
    for (std::size_t row = 0; row < ids.size(); ++row) ids[row] = id.filled(row);
    if (const Coordinate* own = array.stimulus_ids(); own != nullptr && own->values != ids) {
      fail("{} and {} give different stimulus ids for the rows", table.name(), array.name);
    }
    array.coordinates.push_back({"stimulus_id", 0, std::move(ids)});
  }

  void measure(const ModelEntry& entry, System& system) {
    Array array = entry.file.path.empty() ? defined_low_level()
                                          : read_features(entry.file, study().stimuli.columns, progress_);
    const TrialGroups rows = rows_by_stimulus(array, done_.table, progress_);
    system.features = array.columns();
    const Matrix features =
        stimulus_features(std::exchange(array, {}), rows, entry.components, done_.random("projection"));
    read_out(features, system);
    align(features, system);
  }

  /// The low-level features that every stimulus has.
  Array defined_low_level() {
    const Array& array = done_.low_level.emplace(low_level_features(*done_.set, {}, progress_));
    const Matrix all = as_matrix(array);
    Texts dropped;
    const Indices kept = indices_where(all.cols(), [&](int column) {
      const bool whole = !all.col(column).hasNaN();
      if (!whole) dropped.push_back(array.coordinate(feature_coordinate)->values[column]);
      return whole;
    });
    if (!dropped.empty())
      progress_.note("These low-level features are undefined for some stimuli, and are not decoded: " +
                     join(dropped, ", ") + ".");
    const Matrix narrow = pick_columns(all, kept);
    return {array.name,
            {array.rows(), kept.size()},
            Values(narrow.data(), narrow.data() + narrow.size()),
            {},
            {*array.stimulus_ids()}};
  }

  void read_out(const Matrix& features, System& system) {
    check_informative(features, "its data");
    system.features_used = features.cols();
    if (done_.decoder) {
      system.decoding = done_.decoder->decode(features, progress_);
      system.signature.accuracy = system.decoding->accuracy();
      note_grid_end(system.name, system.decoding->penalties, done_.decoder->options().penalties, progress_);
    }
    if (done_.transfer_splits.empty()) return;

    const TransferStudy& options = study().transfer;
    system.transfer = test_transfer(features, labels(), done_.transfer_splits, options.penalties, progress_);

    const bool first_readout = done_.systems.empty() || done_.systems.back().trials;
    if (options.swept ? std::ranges::count(*options.swept, system.name) == 0
                      : system.is_model() && !first_readout)
      return;

    TransferOptions fewer = options.splits;
    fewer.splits = options.sweep_splits;
    const std::vector<Partition> splits = draw_transfer_splits(labels(), fewer, done_.random("transfer"));
    const int columns = features.cols();
    system.sweep = sweep_transfer(
        features, labels(), splits,
        options.site_counts.empty() ? geometric_steps(std::clamp(columns / 32, 2, 10), columns, 7)
                                    : options.site_counts,
        options.image_counts.empty()
            ? default_image_counts(labels().category.levels(), fewest_training_rows(splits))
            : options.image_counts,
        options.penalties, done_.random("sweep"), progress_);
  }

  void align(const Matrix& features, System& system) {
    const AlignmentOptions& options = study().alignment;
    const auto recorded = std::ranges::find_if(done_.systems, [&](const System& other) {
      return other.responses && (options.recording.empty() || other.name == options.recording);
    });
    if (recorded == done_.systems.end()) {
      if (!options.recording.empty())
        fail("it cannot be aligned with '{}', which is not a recording", options.recording);
      return;
    }
    const Responses& responses = *recorded->responses;
    const bool ridge = options.predictivity.regression == Regression::ridge;
    Alignment& result = system.alignment.emplace();
    result.by_split =
        predictivity(features, responses.by_stimulus,
                     draw_predictivity_splits(labels(), options.splits, ridge, done_.random("alignment")),
                     options.predictivity);
    result.ceiling = predictivity_ceiling(responses.by_trial, responses.recording.trials, ceiling_splits,
                                          done_.random("ceiling"));
    result.normalised = normalise_predictivity(mean(result.by_split), result.ceiling, options.ceiling);
    result.cka = linear_cka(features, responses.by_stimulus);
  }

  Measurements done_;
  const Progress& progress_;
};

}  // namespace

const System* Measurements::find(const std::string& name) const {
  const auto found = std::ranges::find(systems, name, &System::name);
  return found == systems.end() ? nullptr : &*found;
}

Measurements measure_study(Study study, const Progress& progress) {
  return Measurer(std::move(study), progress).run();
}

}  // namespace stimforge::analysis
