#include "stimforge/imageset/set_targets.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/runner.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {

SetTargets::SetTargets(const Plan& plan, const std::vector<const Condition*>& conditions,
                       const Progress& progress) {
  for (const Condition& condition : plan.recipe.conditions) {
    std::map<std::string, int> occurrences;
    std::set<Pool*> earlier;
    for (std::size_t index = 0; index < condition.chain.size(); ++index) {
      if (!condition.chain[index].op->measure) continue;
      const std::string text = to_string(condition.chain[index]);
      Pool& pool = pools_[{text, occurrences[text]++}];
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
          "other; "
          "give one condition's steps targets of their own with stream=NAME",
          waiting->uses.front().first->name);
    }
    measure(plan, ready, progress);
  }
}

void SetTargets::need(Pool& pool) {
  if (std::exchange(pool.is_needed, true)) return;
  for (Pool* earlier : pool.earlier) need(*earlier);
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
      with_context(part.condition->name, [&] { pool.sum.add(part.measure); });
      pool.digest = sha256(pool.digest + part.inputs_digest);
    }
  };
  if (const Failures failures = run_items(plan, *this, conditions, work, collect, progress); failures.any()) {
    fail("{}, as named above. A set-wide target needs them all, so nothing was made; {}", failures.text(),
         failures.advice());
  }
  for (Pool* pool : pools) {
    pool->target = std::exchange(pool->sum, {}).mean();
    pool->is_known = true;
  }
}

const Measure& SetTargets::target(const Condition& condition, std::size_t index) const {
  return pool_of_.at({&condition, index})->target;
}

std::string SetTargets::digest(const Condition& condition) const {
  std::string digest;
  for (auto use = pool_of_.lower_bound({&condition, 0});
       use != pool_of_.end() && use->first.first == &condition; ++use)
    digest = sha256(digest.append(use->second->digest));
  return digest;
}

}  // namespace stimforge
