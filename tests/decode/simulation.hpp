#pragma once

#include "stimforge/decode/folds.hpp"
#include "stimforge/stats/matrix.hpp"

namespace stimforge::analysis {

inline Matrix noise(Eigen::Index rows, Eigen::Index columns, std::uint64_t seed) {
  Random random(seed);
  Matrix values(rows, columns);
  for (double& value : std::span(values.data(), values.size())) value = random.normal();
  return values;
}

/// Every source in every condition; the first condition is "hvm".
inline Labels crossed_labels(int categories, int sources_each, int conditions) {
  std::string text = "category,source_id,condition\n";
  for (int source = 0; source < categories * sources_each; ++source) {
    for (int condition = 0; condition < conditions; ++condition) {
      text += csv_line({std::to_string(source % categories), std::to_string(source),
                        condition == 0 ? "hvm" : std::to_string(condition)});
    }
  }
  return read_labels(Table::parse(text, "labels.csv")).labels;
}

/// One random pattern for each level, in each of its rows.
inline Matrix patterns(const Factor& factor, int columns, std::uint64_t seed) {
  return pick_rows(noise(factor.levels(), columns, seed), factor.codes);
}

}  // namespace stimforge::analysis
