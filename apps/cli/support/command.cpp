#include "support/command.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge::cli {

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? all(name).front() : fallback;
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  std::vector<std::string> items = split(text(name), ',');
  if (has(name) && items.empty()) fail<UsageError>("{}: the list is empty", name);
  return items;
}

std::optional<std::int64_t> Arguments::integer(const std::string& name, std::int64_t least,
                                               std::int64_t most) const {
  if (!has(name)) return std::nullopt;
  const auto value = parse_integer(text(name));
  if (!value || *value < least || *value > most) {
    fail<UsageError>("{}: '{}' is not a whole number from {} {}", name, text(name), least,
                     most == INT64_MAX ? "up" : fmt::format("to {}", most));
  }
  return value;
}

std::optional<double> Arguments::number(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const auto value = parse_number(text(name));
  if (!value) fail<UsageError>("{}: '{}' is not a number", name, text(name));
  return value;
}

std::vector<double> Arguments::numbers(const std::string& name, std::optional<std::size_t> count) const {
  std::vector<double> parsed;
  for (const std::string& item : list(name)) {
    const auto value = parse_number(item);
    if (!value) fail<UsageError>("{}: '{}' is not a number", name, item);
    parsed.push_back(*value);
  }
  if (count && parsed.size() != *count)
    fail<UsageError>("{}: '{}' is not {} numbers with commas between", name, text(name), *count);
  return parsed;
}

std::optional<int> Arguments::place(const std::string& name, const std::vector<std::string>& valid) const {
  if (!has(name)) return std::nullopt;
  return as_usage(name, [&] { return parse_choice(text(name), valid); });
}

}  // namespace stimforge::cli
