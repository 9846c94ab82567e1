#pragma once

#include <optional>

#include "stimforge/core/progress.hpp"
#include "stimforge/decode/classes.hpp"
#include "stimforge/decode/projection.hpp"
#include "stimforge/decode/ridge.hpp"

namespace stimforge::analysis {

const Texts& decoder_names();

/// Each matrix has a row for each stimulus and a column for each category. All are means over repetitions.
struct Decoding {
  Matrix scores;
  Matrix pair_accuracy;
  Values top1;
  /// What ridge chose in each fold.
  Values penalties;
  /// The stimuli's two-choice accuracies in each repetition. Their mean is accuracy().
  std::vector<Values> by_repetition;
  /// The C that was used; undefined for ridge.
  double cost = undefined;

  [[nodiscard]] Values accuracy() const { return row_means(pair_accuracy); }
};

/// A decoder with its folds, so that any features of these stimuli are tested alike.
class Decoder {
 public:
  /// Throws if some fold could not be trained, as when a category has a single source.
  Decoder(const Labels& labels, DecoderOptions options, const Random& random);

  /// Every stimulus is scored by a decoder that was trained on nothing of its source.
  [[nodiscard]] Decoding decode(DecoderInput features, const Progress& progress = {}) const;
  [[nodiscard]] Decoding decode(Matrix features, const Progress& progress = {}) const {
    return decode(DecoderInput{std::move(features)}, progress);
  }

  /// A cheaper decoder, for one of many draws that will be averaged. It has only some of the repetitions,
  /// which successive draws take in turn, and its SVM is good to two digits.
  [[nodiscard]] Decoder for_draw(int draw, int repetitions) const;

  [[nodiscard]] const DecoderOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Folds>& folds() const { return folds_; }

 private:
  Factor category_;
  DecoderOptions options_;
  std::vector<Folds> folds_;
  bool rough_ = false;
};

}  // namespace stimforge::analysis
