#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stimforge::cli {

enum class Occurs { optional, required, any_number, at_least_once, as_switch };

struct Option {
  /// "--out", or "IMAGE" for a positional argument.
  std::string name;
  /// What the value is, in the help: "DIR".
  std::string value;
  std::string help;
  Occurs occurs = Occurs::optional;
};

/// What the user gave, by option name. A malformed value throws UsageError.
struct Arguments {
  std::map<std::string, std::vector<std::string>> values;

  [[nodiscard]] bool has(const std::string& name) const { return !values.at(name).empty(); }
  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const { return values.at(name); }
  [[nodiscard]] std::string text(const std::string& name, const std::string& fallback = {}) const;
  /// The comma-separated items of the value.
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const;
  [[nodiscard]] std::optional<std::int64_t> integer(const std::string& name, std::int64_t least,
                                                    std::int64_t most = INT64_MAX) const;
  [[nodiscard]] std::optional<double> number(const std::string& name) const;
  /// The comma-separated numbers of the value: exactly `count` of them, if that is given.
  [[nodiscard]] std::vector<double> numbers(const std::string& name,
                                            std::optional<std::size_t> count = {}) const;
  /// The value's place among `valid`.
  [[nodiscard]] std::optional<int> place(const std::string& name,
                                         const std::vector<std::string>& valid) const;
  /// `valid` names the enumerators, in order.
  template <typename Enum>
  [[nodiscard]] std::optional<Enum> choice(const std::string& name,
                                           const std::vector<std::string>& valid) const {
    const auto index = place(name, valid);
    return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
  }
};

/// Commands are described as data so that only one file includes CLI11, which is slow to compile.
struct Command {
  std::string name;
  std::string summary;
  /// Every command also takes --threads.
  std::vector<Option> options;
  /// Fails by throwing.
  std::function<void(const Arguments&)> run;
};

}  // namespace stimforge::cli
