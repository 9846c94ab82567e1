#include "stimforge/study/readouts.hpp"

#include <algorithm>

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

}  // namespace

std::vector<Partition> transfer_splits(const Labels& labels, const TransferOptions& options,
                                       const Random& random) {
  return draw_transfer_splits(labels, options, random.stream("transfer"));
}

std::vector<TransferCell> transfer_sweep(const Matrix& features, const Labels& labels,
                                         const TransferStudy& options, const Random& random,
                                         const Progress& progress) {
  TransferOptions fewer = options.splits;
  fewer.splits = options.sweep_splits;
  const std::vector<Partition> splits = transfer_splits(labels, fewer, random);
  const int columns = features.cols();
  const Indices sites = options.site_counts.empty()
                            ? geometric_steps(std::clamp(columns / 32, 2, 10), columns, 7)
                            : options.site_counts;
  const Indices images = options.image_counts.empty()
                             ? default_image_counts(labels.category.levels(), fewest_training_rows(splits))
                             : options.image_counts;
  return sweep_transfer(features, labels, splits, sites, images, options.penalties, random.stream("sweep"),
                        progress);
}

std::vector<Partition> alignment_splits(const Labels& labels, Regression regression, int count,
                                        const Random& random) {
  return draw_predictivity_splits(labels, count, regression == Regression::ridge, random.stream("alignment"));
}

Aligner::Aligner(const Labels& labels, const Responses& responses, AlignmentOptions options,
                 const Random& random)
    : options_(std::move(options)),
      responses_(responses.by_stimulus),
      splits_(alignment_splits(labels, options_.predictivity.regression, options_.splits, random)),
      ceiling_(predictivity_ceiling(responses.by_trial, responses.recording.trials, ceiling_splits,
                                    random.stream("ceiling"))) {}

Alignment Aligner::align(const Matrix& features) const {
  // Both measures would narrow wide features, which is most of their work.
  const Matrix narrow = narrowed(centred(features));
  Values by_split = predictivity(narrow, responses_, splits_, options_.predictivity);
  const double normalised = normalise_predictivity(mean(by_split), ceiling_, options_.ceiling);
  return {std::move(by_split), ceiling_, normalised, linear_cka(narrow, responses_)};
}

}  // namespace stimforge::analysis
