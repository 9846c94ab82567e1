#include "stimforge/decode/folds.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"

namespace stimforge::analysis {

std::vector<Indices> groups_by_category(const Factor& groups, const Factor& category,
                                        const Indices& stimuli) {
  std::vector<Indices> by_category(category.levels());
  std::vector<bool> seen(groups.levels());
  for (const int stimulus : stimuli) {
    const int group = groups.codes[stimulus];
    if (!seen[group]) by_category[category.codes[stimulus]].push_back(group);
    seen[group] = true;
  }
  return by_category;
}

Folds draw_folds(const Labels& labels, int count, Random random) {
  if (count < 2) fail("cross-validation needs at least 2 folds, not {}", count);
  Indices fold_of_source(labels.source.levels());
  int dealt = 0;
  for (Indices& sources : groups_by_category(labels.source, labels.category, first_indices(labels.size()))) {
    random.shuffle(sources);
    for (const int source : sources) fold_of_source[source] = dealt++ % count;
  }
  return pick(fold_of_source, labels.source.codes);
}

std::vector<Folds> plan_folds(const Labels& labels, int count, int repetitions, const Random& random) {
  if (labels.folds.empty()) {
    if (repetitions < 1) fail("cross-validation needs at least 1 repetition, not {}", repetitions);
    std::vector<Folds> plans(repetitions);
    for (int i = 0; i < repetitions; ++i) plans[i] = draw_folds(labels, count, random.stream(i));
    return plans;
  }
  for (const Indices& versions : labels.source.members()) {
    for (const int version : versions) {
      if (labels.folds[version] == labels.folds[versions.front()]) continue;
      fail("the fold column splits the source '{}': stimuli '{}' and '{}' are in different folds",
           labels.source.name_of(version), labels.ids[versions.front()], labels.ids[version]);
    }
  }
  return {labels.folds};
}

Partition hold_out(const Folds& folds, int fold) {
  Partition rows;
  for (int row = 0; row < std::ssize(folds); ++row)
    (folds[row] == fold ? rows.test : rows.train).push_back(row);
  return rows;
}

int fold_count(const Folds& folds) { return std::ranges::max(folds) + 1; }

}  // namespace stimforge::analysis
