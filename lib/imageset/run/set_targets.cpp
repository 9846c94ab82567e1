#include "stimforge/imageset/run/set_targets.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/run/runner.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {
namespace {

/// The sources that a gain is judged by: of a large set, a sample that hardly changes if one is dropped.
std::set<const Source*> gain_sample(const Plan& plan) {
  constexpr std::size_t most = 200;
  std::map<std::string, std::map<std::uint64_t, const Source*>> by_collection;
  for (const Source& source : plan.sources) {
    if (source.vetoed) continue;
    auto& lowest = by_collection[source.condition];
    lowest.emplace(Random(0).stream(source.id).bits(), &source);
    if (lowest.size() > most) lowest.erase(std::prev(lowest.end()));
  }
  std::set<const Source*> sample;
  for (const auto& [collection, lowest] : by_collection) {
    for (const auto& [key, source] : lowest) sample.insert(source);
  }
  return sample;
}

}  // namespace

SetTargets::SetTargets(const Plan& plan, const std::vector<const Condition*>& conditions,
                       const Progress& progress) {
  for (const Condition& condition : plan.recipe.conditions) {
    std::map<std::string, int> occurrences;
    std::set<Pool*> earlier;
    for (std::size_t index = 0; index < condition.chain.size(); ++index) {
      const Step& step = condition.chain[index];
      if (!is_set_wide(step)) continue;
      const std::string text = takes_gain(step) ? step.op->gain_family : to_string(step);
      Pool& pool = pools_[{text, occurrences[text]++}];
      pool.is_gain = takes_gain(step);
      pool_of_[pool.uses.emplace_back(&condition, index)] = &pool;
      pool.earlier.insert(earlier.begin(), earlier.end());
      earlier.insert(&pool);
    }
  }
  for (const auto& [use, pool] : pool_of_) {
    if (std::ranges::count(conditions, use.first) > 0) need(*pool);
  }

  for (;;) {
    std::vector<Pool*> ready;
    const Pool* waiting = nullptr;
    for (auto& [key, pool] : pools_) {
      if (!pool.is_needed || pool.is_known) continue;
      waiting = &pool;
      if (std::ranges::all_of(pool.earlier, &Pool::is_known)) ready.push_back(&pool);
    }
    if (waiting == nullptr) return;
    if (ready.empty()) {
      fail(
          "{}: conditions take the same set-wide steps in opposite orders, so each target waits on the "
          "other; give one condition's matching steps targets of their own with stream=NAME, or its noise "
          "and filters overflow=clip",
          waiting->uses.front().first->name);
    }
    std::erase_if(ready,
                  [is_gain = ready.front()->is_gain](const Pool* pool) { return pool->is_gain != is_gain; });
    measure(plan, ready, progress);
  }
}

void SetTargets::need(Pool& pool) {
  if (std::exchange(pool.is_needed, true)) return;
  for (Pool* earlier : pool.earlier) need(*earlier);
}

void SetTargets::settle_gain(Pool& pool, const Progress& progress) {
  for (const auto& [condition, gains] : std::exchange(pool.fitting_gains, {}))
    pool.gain = std::min(pool.gain, common_gain(gains));
  pool.digest = fmt::format("gain {}", pool.gain);
  if (pool.gain == 1) return;
  const std::string& first = pool.uses.front().first->name;
  progress.note(
      fmt::format("To stay within 0 to 255, every picture's contrast is multiplied by {} in {}. "
                  "overflow=clip keeps the contrast.",
                  pool.gain,
                  pool.uses.size() == 1 ? first
                                        : fmt::format("{} conditions, from {} to {}", pool.uses.size(), first,
                                                      pool.uses.back().first->name)));
}

void SetTargets::measure(const Plan& plan, const std::vector<Pool*>& pools, const Progress& progress) {
  // A chain's later steps wait on its earlier ones, so each condition has at most one step here.
  std::map<const Condition*, std::size_t> step_of;
  for (const Pool* pool : pools) step_of.insert(pool->uses.begin(), pool->uses.end());
  std::vector<const Condition*> conditions;
  for (const Condition& condition : plan.recipe.conditions) {
    if (step_of.contains(&condition)) conditions.push_back(&condition);
  }

  const auto work = [&](StimulusMaker& maker, const Condition& condition, ItemResult& result) {
    result.contributions.push_back(maker.measure(condition, step_of.at(&condition)));
  };
  const auto collect = [&](const ItemResult& result) {
    for (const Contribution& part : result.contributions) {
      Pool& pool = *pool_of_.at({part.condition, part.index});
      if (pool.is_gain) pool.fitting_gains[part.condition].push_back(part.fitting_gain);
      with_context(part.condition->name, [&] { pool.sum.add(part.measure); });
      pool.digest = sha256(pool.digest + part.causes);
    }
  };
  const bool are_gains = pools.front()->is_gain;
  const std::set<const Source*> sample = are_gains ? gain_sample(plan) : std::set<const Source*>();
  const auto skip = [&](const Item& item) {
    return !are_gains || (item.view == 0 && sample.contains(item.source)) ? KeptRows()
                                                                          : skipped_rows(plan, item);
  };
  // A gain does without what fails, which is named when the stimuli are made.
  Progress reporting = progress;
  if (are_gains) reporting.note = [](const std::string&) {};
  const Failures failures = run_items(plan, *this, conditions, work, collect, reporting, {}, skip);
  if (failures.any() && !are_gains) {
    fail("{}, as named above. A set-wide target needs them all, so nothing was made; {}", failures.text(),
         failures.advice());
  }
  for (Pool* pool : pools) {
    pool->target = std::exchange(pool->sum, {}).mean();
    if (are_gains) settle_gain(*pool, progress);
    pool->is_known = true;
  }
}

const Measure& SetTargets::target(const Condition& condition, std::size_t index) const {
  return pool_of_.at({&condition, index})->target;
}

double SetTargets::gain(const Condition& condition, std::size_t index) const {
  const auto use = pool_of_.find({&condition, index});
  return use == pool_of_.end() ? 1 : use->second->gain;
}

std::string SetTargets::digest(const Condition& condition, std::size_t steps) const {
  std::string digest;
  const auto end = pool_of_.lower_bound({&condition, steps});
  for (auto use = pool_of_.lower_bound({&condition, 0}); use != end; ++use)
    digest = sha256(digest.append(use->second->digest));
  return digest;
}

}  // namespace stimforge
