#include <algorithm>
#include <map>
#include <set>

#include "stimforge/exports/design/trial_design.hpp"
#include "support/checks.hpp"

namespace stimforge::test {
namespace {

using Key = std::vector<std::size_t>;
using Trials = std::vector<Showing>;

/// `sources` gives each category's number of sources.
std::vector<Sample> grid(const Key& sources, std::size_t conditions) {
  std::vector<Sample> samples;
  for (std::size_t category = 0, source = 0; category < sources.size(); ++category) {
    for (const std::size_t end = source + sources[category]; source < end; ++source) {
      for (std::size_t condition = 0; condition < conditions; ++condition)
        samples.push_back({category, source, condition});
    }
  }
  return samples;
}

enum Field { sample, source, target, condition, distractor, block, list, group };

struct Design {
  Design(std::vector<Sample> given, const DesignOptions& options, std::uint64_t seed = 0)
      : samples(std::move(given)), trials(design_trials(samples, options, Random(seed))) {}

  /// Left and right counts for each combination of the fields that occurs.
  [[nodiscard]] std::map<Key, std::pair<int, int>> tally(const std::vector<Field>& fields) const {
    std::map<Key, std::pair<int, int>> groups;
    for (const Showing& trial : trials) {
      const Sample& shown = samples[trial.sample];
      const Key all = {trial.sample,     shown.source, shown.category, shown.condition,
                       trial.distractor, trial.block,  trial.list,     shown.group};
      Key key(fields.size());
      std::ranges::transform(fields, key.begin(), [&](Field field) { return all[field]; });
      ++(trial.target_is_left ? groups[key].first : groups[key].second);
    }
    return groups;
  }
  [[nodiscard]] bool all_number(const std::vector<Field>& fields, int count) const {
    return std::ranges::all_of(
        tally(fields), [&](const auto& group) { return group.second.first + group.second.second == count; });
  }
  [[nodiscard]] std::map<Key, int> counts(const std::vector<Field>& fields) const {
    std::map<Key, int> totals;
    for (const auto& [key, sides] : tally(fields)) totals[key] = sides.first + sides.second;
    return totals;
  }
  [[nodiscard]] int worst_lean(const std::vector<Field>& fields) const {
    int worst = 0;
    for (const auto& [key, sides] : tally(fields))
      worst = std::max(worst, std::abs(sides.first - sides.second));
    return worst;
  }

  std::vector<Sample> samples;
  Trials trials;
};

TEST_CASE("the paper's 600 images make 18 balanced online lists") {
  const Design design(grid(Key(10, 6), 10), {.longest_list = 300});
  CHECK(design.trials.size() == 5400);
  CHECK(design.all_number({sample, distractor}, 1));
  CHECK(design.all_number({list}, 300));
  CHECK(design.all_number({block, source}, 1));
  CHECK(design.all_number({list, sample}, 1));
  for (const Field field : {target, condition, distractor}) CHECK(design.all_number({block, field}, 6));
  CHECK(design.worst_lean({condition, target}) == 0);
  CHECK(design.worst_lean({list, target}) == 0);
  CHECK(std::ranges::adjacent_find(design.trials, {}, [&](const Showing& trial) {
          return design.samples[trial.sample].source;
        }) == design.trials.end());
}

TEST_CASE("any set gets every image against every distractor, with sides even to one trial") {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Key sources(2 + random.below(5));
    for (std::size_t& count : sources) count = 1 + random.below(4);
    const std::size_t conditions = 1 + random.below(5);
    std::vector<Sample> samples = grid(sources, conditions);
    // Sources of a collected condition have one stimulus each.
    for (std::size_t extra = random.below(4); extra > 0; --extra)
      samples.push_back({random.below(sources.size()), samples.back().source + 1, conditions});
    const std::size_t repeats = 1 + random.below(3);
    const std::size_t count = samples.size() * (sources.size() - 1) * repeats;
    const std::size_t lists = seed % 2 == 0 ? 1 : 1 + random.below(count);

    const Design design(samples, {repeats, lists}, seed);
    CHECK(design.trials.size() == count);
    CHECK(design.all_number({sample, distractor}, repeats));
    CHECK(design.all_number({block, source}, 1));
    CHECK(design.tally({list}).size() == lists);
    CHECK(std::ranges::is_sorted(design.trials, {}, &Showing::list));
    CHECK(std::ranges::none_of(design.trials, [&](const Showing& trial) {
      return trial.distractor == samples[trial.sample].category;
    }));
    for (const auto& fields : std::vector<std::vector<Field>>{{},
                                                              {condition},
                                                              {condition, target},
                                                              {sample},
                                                              {sample, distractor},
                                                              {list},
                                                              {list, target},
                                                              {list, target, distractor}})
      CHECK(design.worst_lean(fields) <= 1);
  }
}

TEST_CASE("neither the last trial nor its side foretells the next") {
  const Design design(grid(Key(10, 6), 10), {});
  int same_side = 0;
  int same_target = 0;
  for (std::size_t i = 1; i < design.trials.size(); ++i) {
    const Showing& before = design.trials[i - 1];
    same_side += before.target_is_left == design.trials[i].target_is_left ? 1 : 0;
    same_target +=
        design.samples[before.sample].category == design.samples[design.trials[i].sample].category ? 1 : 0;
  }
  // Four standard deviations around 1/2, and around the 5/59 of a shuffled block.
  CHECK(std::abs(same_side - 2700) < 147);
  CHECK(std::abs(same_target - 458) < 82);
}

void check_none_visible(const Design& design, const std::vector<Key>& also_shown) {
  CHECK(std::ranges::none_of(design.trials, [&](const Showing& trial) {
    const Sample& shown = design.samples[trial.sample];
    return trial.distractor == shown.category ||
           std::ranges::count(also_shown[shown.source], trial.distractor) > 0;
  }));
}

TEST_CASE("a source trades the distractor that it shows, and every count of the design stays") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    // As in real photos, one category turns up in the others' pictures.
    std::vector<Key> also_shown(60);
    for (std::size_t source = 6; source < 60; ++source) {
      if (source % 6 < 1 + seed % 4) also_shown[source] = {0};
    }
    const Design plain(grid(Key(10, 6), 3), {.longest_list = 300}, seed);
    const Design design(grid(Key(10, 6), 3), {.longest_list = 300, .also_shown = also_shown}, seed);
    check_none_visible(design, also_shown);
    CHECK(design.all_number({sample}, 9));
    CHECK(design.all_number({condition, target, distractor}, 6));
    CHECK((design.counts({block, target, distractor}) == plain.counts({block, target, distractor})));
  }
}

TEST_CASE("whatever its sources show, a set keeps one right answer and the same trials in each condition") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Key sources(3 + random.below(5));
    for (std::size_t& count : sources) count = 1 + random.below(7);
    const std::size_t conditions = 1 + random.below(4);
    const std::vector<Sample> samples = grid(sources, conditions);
    const double share = random.uniform();
    std::vector<Key> also_shown(samples.back().source + 1);
    for (std::size_t source = 0; source < also_shown.size(); ++source) {
      for (std::size_t other = 0; other < sources.size() && also_shown[source].size() + 2 < sources.size();
           ++other) {
        if (other != samples[source * conditions].category && random.uniform() < share * share)
          also_shown[source].push_back(other);
      }
    }
    const std::size_t repeats = 1 + random.below(3);
    const Design design(samples, {.repeats = repeats, .also_shown = also_shown}, seed);
    check_none_visible(design, also_shown);
    CHECK(design.all_number({sample}, (sources.size() - 1) * repeats));
    CHECK(design.all_number({block, source}, 1));
    const std::map<Key, int> by_source = design.counts({source, distractor});
    for (const auto& [key, count] : design.counts({source, distractor, condition}))
      CHECK(count * conditions == by_source.at({key[0], key[1]}));
    CHECK(std::max({design.worst_lean({sample}), design.worst_lean({condition}),
                    design.worst_lean({list, target})}) <= 1);
  }
}

TEST_CASE("a category whose sources all show another is made up for by the other categories") {
  std::vector<Key> also_shown(30);
  for (std::size_t source = 6; source < 12; ++source) also_shown[source] = {0};
  const Design design(grid(Key(5, 6), 2), {.also_shown = also_shown});
  check_none_visible(design, also_shown);
  CHECK(design.all_number({block, distractor}, 6));
}

TEST_CASE("blocks of any length hold one group, and show every sample equally often") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Key sources(1 + random.below(4));
    for (std::size_t& count : sources) count = 3 + random.below(5);
    std::vector<Sample> samples = grid(sources, 1 + random.below(5));
    for (Sample& shown : samples)
      shown.group = seed % 3 == 0 ? 0 : seed % 3 == 1 ? shown.condition : shown.category;
    const std::size_t repeats = 1 + random.below(4);
    const std::size_t length = 1 + random.below(20);
    const std::size_t longest = length + random.below(100);
    const Design design(samples, {repeats, std::nullopt, longest, false, {}, length}, seed);
    CHECK(design.all_number({sample}, repeats));
    CHECK(design.counts({block, group, list}).size() == design.counts({block}).size());
    for (const auto& [key, count] : design.counts({block})) CHECK(count <= length);
    for (const auto& [key, count] : design.counts({list})) CHECK(count <= longest);
  }
}

TEST_CASE(
    "the paper's 600 images make five runs with one block of each condition, and no photo twice in a row") {
  std::vector<Sample> samples = grid(Key(10, 6), 10);
  for (const auto field : {&Sample::condition, &Sample::category}) {
    for (Sample& shown : samples) shown.group = shown.*field;
    const Design design(samples, {.longest_list = 150, .has_distractors = false, .block_length = 12});
    CHECK(design.all_number({list, group}, 12));
    CHECK(design.all_number({list, source}, 2));
    CHECK(std::ranges::adjacent_find(design.trials, {}, [&](const Showing& trial) {
            return design.samples[trial.sample].source;
          }) == design.trials.end());
  }
}

TEST_CASE("a block too long for an online list is cut") {
  CHECK(Design(grid({400, 400}, 1), {.longest_list = 300}).tally({list}).size() == 3);
}

TEST_CASE("impossible designs are refused") {
  check_mentions(error_of([] { Design(grid({3}, 2), {}); }), {"two categories"});
  check_mentions(error_of([] { Design(grid({1, 1}, 1), {.lists = 3}); }), {"2 trials", "3 lists"});
  check_mentions(error_of([] { Design(grid({3, 3}, 1), {.repeats = 1'000'000}); }), {"5000000"});
}

}  // namespace
}  // namespace stimforge::test
