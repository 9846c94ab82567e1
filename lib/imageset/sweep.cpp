#include "stimforge/imageset/sweep.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

constexpr std::size_t max_lists = 16;
constexpr std::size_t max_step_bytes = 8 << 20;

/// Where a {a,b,c} goes in its step, once the lists are cut out.
struct List {
  std::size_t step;
  std::size_t position;
  std::vector<std::string> values;
};

std::vector<List> cut_lists(std::vector<std::string>& steps) {
  std::vector<List> lists;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::string written = steps[i];
    std::string& step = steps[i];
    for (std::size_t open = 0; (open = step.find_first_of("{}", open)) != std::string::npos;) {
      const std::size_t close = step.find_first_of("{}", open + 1);
      if (step[open] != '{' || close == std::string::npos || step[close] != '}')
        fail("the braces in '{}' do not pair up", written);
      if (lists.size() == max_lists) fail("a condition may sweep at most {} parameters", max_lists);
      lists.push_back({i, open, split(std::string_view(step).substr(open + 1, close - open - 1), ',')});
      if (lists.back().values.empty()) fail("a sweep in '{}' is empty", written);
      step.erase(open, close - open + 1);
    }
  }
  return lists;
}

std::size_t checked_count(const SweptChain& bare, const std::vector<List>& lists) {
  std::size_t count = 1;
  std::size_t bytes = bare.name.size() + join(bare.steps, " ").size();
  for (const List& list : lists) {
    count *= list.values.size();
    if (count > max_conditions) fail("the sweep makes over {} conditions", max_conditions);
    bytes += std::ranges::max(list.values, {}, &std::string::size).size();
  }
  if (count * bytes > max_step_bytes) fail("the sweep makes over {} MiB of steps", max_step_bytes >> 20);
  return count;
}

}  // namespace

std::vector<SweptChain> expand_sweeps(const SweptChain& chain) {
  SweptChain bare = chain;
  const std::vector<List> lists = cut_lists(bare.steps);
  std::vector<SweptChain> expanded(checked_count(bare, lists), bare);
  for (std::size_t i = 0; i < expanded.size(); ++i) {
    // From the last list, so that the earlier positions hold.
    std::size_t rest = i;
    for (auto list = lists.rbegin(); list != lists.rend(); rest /= list->values.size(), ++list) {
      const std::string& value = list->values[rest % list->values.size()];
      expanded[i].steps[list->step].insert(list->position, value);
      expanded[i].name.insert(bare.name.size(), "_" + value);
    }
  }
  return expanded;
}

}  // namespace stimforge
