// Simulates an experiment on any imageset, and saves it in the formats that a real one would use. Each
// stimulus has a hidden legibility. People, monkeys, a neural population and three networks all depend on it,
// each with noise of its own.

#include <cstdio>

#include <fmt/ranges.h>

#include "stimforge/core/text.hpp"
#include "stimforge/decode/labels.hpp"
#include "stimforge/decode/projection.hpp"
#include "stimforge/stats/distributions.hpp"
#include "stimforge/study/set_features.hpp"

namespace {

using namespace stimforge;
using namespace stimforge::analysis;

constexpr int sites = 48;
constexpr int repetitions = 12;
constexpr int time_bins = 24;
constexpr int network_units = 32;

Matrix noise(Eigen::Index rows, Eigen::Index columns, Random random) {
  Matrix values(rows, columns);
  for (double& value : values.reshaped()) value = random.normal();
  return values;
}

/// Larger objects are easier, some conditions are harder, and the rest is peculiar to the stimulus.
Values legibility(const Imageset& set, const Labels& labels) {
  const Values sizes = column_of(as_matrix(low_level_features(set)), 0);
  const double usual_size = mean(sizes);
  const double size_spread = standard_deviation(sizes);
  Random random = Random(0).stream("legibility");
  Values handicaps(labels.condition.levels());
  for (double& handicap : std::span(handicaps).subspan(1)) handicap = random.uniform(0.1, 0.9);
  Values result(labels.size());
  for (std::size_t i = 0; i < result.size(); ++i) {
    const double score = 0.2 * (sizes[i] - usual_size) / size_spread - handicaps[labels.condition.codes[i]] +
                         0.35 * random.normal();
    result[i] = std::max(0.0, 1.2 + score);
  }
  return result;
}

/// One table for each observer, who meets every stimulus `passes` times with a random distractor.
void write_trials(const Path& folder, const Labels& labels, const Values& legible, int observers, int passes,
                  double skill) {
  Random random = Random(0).stream(folder.filename().string());
  const Matrix species = noise(labels.size(), 1, random.stream("species"));
  const Texts& names = labels.category.names;
  for (int observer = 0; observer < observers; ++observer) {
    std::string table = csv_line({"stimulus_id", "target", "distractor", "choice"});
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const double chance = normal_cdf(skill * legible[i] + 0.22 * species(i, 0) + 0.2 * random.normal());
      const int target = labels.category.codes[i];
      for (int pass = 0; pass < passes; ++pass) {
        const std::string& distractor = names[(target + 1 + random.below(names.size() - 1)) % names.size()];
        table += csv_line({labels.ids[i], names[target], distractor,
                           random.uniform() < chance ? names[target] : distractor});
      }
    }
    write_file(folder / fmt::format("{:02}.csv", observer + 1), table);
  }
}

/// Stimuli × sites: the category's pattern, as strong as the stimulus is legible, among patterns for the
/// source and the stimulus.
Matrix population_code(const Labels& labels, const Values& legible) {
  const Random random = Random(0).stream("code");
  Matrix code =
      pick_rows(noise(labels.category.levels(), sites, random.stream("category")), labels.category.codes);
  for (int i = 0; i < code.rows(); ++i) code.row(i) *= 0.3 * legible[i];
  return code +
         0.3 * pick_rows(noise(labels.source.levels(), sites, random.stream("source")), labels.source.codes) +
         0.4 * noise(code.rows(), sites, random.stream("stimulus"));
}

/// Firing rates in 10 ms bins, with a response that peaks 120 ms after onset. Later sites are noisier.
void write_recording(const Path& folder, const Labels& labels, const Matrix& code) {
  Random random = Random(0).stream("trials");
  std::string rows = "stimulus_id\n";
  std::vector<float> rates;
  for (std::size_t trial = 0; trial < repetitions * labels.size(); ++trial) {
    rows += csv_line({labels.ids[trial % labels.size()]});
    for (int site = 0; site < sites; ++site) {
      for (int bin = 0; bin < time_bins; ++bin) {
        const double response =
            std::exp(-std::pow((bin - 11.5) / 5, 2)) * (2 + code(trial % labels.size(), site));
        rates.push_back(
            static_cast<float>(20 + 10 * (response + (1 + 3.0 * site / sites) * random.normal())));
      }
    }
  }
  // A .npy file is this header, 128 bytes with its padding, and then the values.
  const std::string shape = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, {})}}",
                                        repetitions * labels.size(), sites, time_bins);
  write_file(folder / "it.npy",
             std::string("\x93NUMPY\1\0\x76\0", 10) + fmt::format("{:117}\n", shape) +
                 std::string(reinterpret_cast<const char*>(rates.data()), rates.size() * sizeof(float)));
  write_file(folder / "it_trials.csv", rows);
}

/// A random mixture of the population's code, blurred more for each network.
void write_network(const Path& folder, const Labels& labels, const Matrix& code, int number) {
  const Random random = Random(0).stream("network").stream(number);
  const Matrix units = times(code + 0.3 * number * noise(code.rows(), sites, random.stream("blur")),
                             noise(sites, network_units, random));
  std::string table = fmt::format("stimulus_id,unit{}\n", fmt::join(first_indices(network_units), ",unit"));
  for (int i = 0; i < units.rows(); ++i)
    table += fmt::format("{},{:.4f}\n", labels.ids[i], fmt::join(row_of(units, i), ","));
  write_file(folder / fmt::format("network_{}.csv", number), table);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: example_simulate_observers SET FOLDER");
  const Imageset set(argv[1]);
  const Path folder = argv[2];
  const Labels labels = read_labels(set.manifest()).labels;
  const Values legible = legibility(set, labels);
  write_trials(folder / "humans", labels, legible, 24, 2, 1);
  write_trials(folder / "monkeys", labels, legible, 2, 24, 0.85);
  const Matrix code = population_code(labels, legible);
  write_recording(folder, labels, code);
  for (int number = 1; number <= 3; ++number) write_network(folder, labels, code, number);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
