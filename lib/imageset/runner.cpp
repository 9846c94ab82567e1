#include "stimforge/imageset/runner.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/library_errors.hpp"

namespace stimforge {
namespace {

void process(const Plan& plan, const SetTargets& targets, MeshCache& meshes, const ItemWork& work,
             ItemResult& result) {
  const auto attempt = [&](std::string_view where, const auto& action) {
    try {
      with_library_errors(where, action);
    } catch (const FatalError&) {
      throw;
    } catch (const Error& error) {
      if (result.failure.empty()) result.failure = error.what();
    }
  };
  attempt(result.item.source->photo().file_name, [&] {
    StimulusMaker maker(plan, targets, result.item, meshes);
    for (const Condition* condition : result.item.conditions)
      attempt(condition->name, [&] { work(maker, *condition, result); });
  });
}

}  // namespace

std::size_t count_stimuli(const Plan& plan, const std::vector<const Condition*>& conditions, Shard shard) {
  std::size_t count = 0;
  for (ItemCursor cursor(plan, conditions, shard); const auto item = cursor.next();)
    count += item->conditions.size();
  return count;
}

std::size_t run_items(const Plan& plan, const SetTargets& targets,
                      const std::vector<const Condition*>& conditions, const ItemWork& work,
                      const std::function<void(const ItemResult&)>& collect, const Progress& progress,
                      Shard shard) {
  check_donors(plan, conditions);
  const std::size_t total = count_stimuli(plan, conditions, shard);
  std::size_t done = 0;
  std::size_t failures = 0;
  ItemCursor cursor(plan, conditions, shard);
  MeshCache meshes;
  progress.advance(0, total);

  // TBB leaks the values in a pipeline that an exception cancels, so it gets only pointers into this ring.
  constexpr std::size_t items_per_thread = 8;
  std::vector<ItemResult> ring(items_per_thread * tbb::this_task_arena::max_concurrency());
  std::size_t dealt = 0;
  const auto deal = [&](tbb::flow_control& flow) -> ItemResult* {
    auto item = cursor.next();
    if (item) return &(ring[dealt++ % ring.size()] = ItemResult{*std::move(item)});
    flow.stop();
    return nullptr;
  };
  const auto make = [&](ItemResult* result) {
    // Isolated, so that a thread waiting inside an operator does not start on another item.
    tbb::this_task_arena::isolate([&] { process(plan, targets, meshes, work, *result); });
    return result;
  };
  const auto gather = [&](ItemResult* slot) {
    const ItemResult result = std::move(*slot);
    if (!result.failure.empty()) {
      ++failures;
      progress.note(fmt::format("{} failed: {}", result.item.label(plan.recipe), result.failure));
    }
    collect(result);
    progress.advance(done += result.item.conditions.size(), total);
  };
  tbb::parallel_pipeline(ring.size(),
                         tbb::make_filter<void, ItemResult*>(tbb::filter_mode::serial_in_order, deal) &
                             tbb::make_filter<ItemResult*, ItemResult*>(tbb::filter_mode::parallel, make) &
                             tbb::make_filter<ItemResult*, void>(tbb::filter_mode::serial_in_order, gather));
  return failures;
}

}  // namespace stimforge
