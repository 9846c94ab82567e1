#include "stimforge/stats/factor.hpp"

#include <algorithm>

namespace stimforge::analysis {

std::optional<int> Factor::find(std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::vector<Indices> Factor::members() const {
  std::vector<Indices> members(names.size());
  for (std::size_t item = 0; item < codes.size(); ++item) members[codes[item]].push_back(item);
  return members;
}

Indices Factor::sizes() const {
  Indices sizes(names.size());
  for (const int code : codes) ++sizes[code];
  return sizes;
}

Factor Factor::among(const Indices& items) const { return make_factor(pick(names, pick(codes, items))); }

Values Factor::means(ValueView values) const { return means(values, first_indices(codes.size())); }

Values Factor::means(ValueView values, const Indices& items) const {
  std::vector<RunningMean> running(names.size());
  for (const int item : items) running[codes[item]].add(values[item]);
  Values means(names.size());
  std::ranges::transform(running, means.begin(), &RunningMean::value);
  return means;
}

std::vector<Values> Factor::indicators() const {
  std::vector<Values> columns(names.size(), Values(codes.size()));
  for (std::size_t item = 0; item < codes.size(); ++item) columns[codes[item]][item] = 1;
  return columns;
}

Factor Factor::sorted() const {
  Indices order = first_indices(names.size());
  std::ranges::sort(order, [&](int a, int b) { return names[a] < names[b]; });
  Indices recoded(order.size());
  for (int level = 0; level < levels(); ++level) recoded[order[level]] = level;
  return {pick(names, order), pick(recoded, codes)};
}

Factor make_factor(const std::vector<std::string>& texts) {
  NameCodes levels;
  Indices codes(texts.size());
  std::ranges::transform(texts, codes.begin(), [&](const std::string& text) { return levels.add(text); });
  return {levels.names(), std::move(codes)};
}

int NameCodes::add(std::string_view name) {
  if (const auto code = find(name)) return *code;
  names_.emplace_back(name);
  return codes_[names_.back()] = static_cast<int>(names_.size()) - 1;
}

std::optional<int> NameCodes::find(std::string_view name) const {
  const auto found = codes_.find(name);
  if (found == codes_.end()) return std::nullopt;
  return found->second;
}

}  // namespace stimforge::analysis
