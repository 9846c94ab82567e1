#include "stimforge/imageset/sweep.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

constexpr std::size_t max_lists = 16;

void expand(const SweptChain& chain, std::size_t lists, std::vector<SweptChain>& expanded) {
  for (std::size_t i = 0; i < chain.steps.size(); ++i) {
    const std::string& step = chain.steps[i];
    const std::size_t open = step.find_first_of("{}");
    if (open == std::string::npos) continue;
    const std::size_t close = step.find_first_of("{}", open + 1);
    if (step[open] != '{' || close == std::string::npos || step[close] != '}')
      fail("the braces in '{}' do not pair up", step);
    const auto values = split(std::string_view(step).substr(open + 1, close - open - 1), ',');
    if (values.empty()) fail("a sweep in '{}' is empty", step);
    if (lists == max_lists) fail("a condition may sweep at most {} parameters", max_lists);
    for (const std::string& value : values) {
      SweptChain chosen = chain;
      chosen.name.append("_").append(value);
      chosen.steps[i].replace(open, close - open + 1, value);
      expand(chosen, lists + 1, expanded);
    }
    return;
  }
  if (expanded.size() == max_conditions) fail("the sweep makes over {} conditions", max_conditions);
  expanded.push_back(chain);
}

}  // namespace

std::vector<SweptChain> expand_sweeps(const SweptChain& chain) {
  std::vector<SweptChain> expanded;
  expand(chain, 0, expanded);
  return expanded;
}

}  // namespace stimforge
