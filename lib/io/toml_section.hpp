#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stimforge/io/file.hpp"

namespace stimforge {

/// A table of a TOML file, read strictly: errors give the file and the line, and finish() rejects any key
/// that nobody asked for, so that a typo never becomes a default.
class TomlSection {
 public:
  static TomlSection read(const Path& path);
  /// For text in memory, called `name` in errors.
  static TomlSection parse(std::string_view text, const std::string& name);

  /// In the file's order.
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] bool is_section(const std::string& key) const;
  /// "recipe.toml, line 12": of the key, or of an item in its list, or of the section if the key is absent.
  [[nodiscard]] std::string where(const std::string& key,
                                  std::optional<std::size_t> item = std::nullopt) const;

  /// A string, number or boolean, as text.
  std::optional<std::string> text(const std::string& key);
  std::optional<double> number(const std::string& key);
  std::optional<std::int64_t> integer(const std::string& key, std::int64_t least,
                                      std::int64_t most = INT64_MAX);
  std::optional<bool> truth(const std::string& key);
  /// The items of a list, as text. A single value is a list of one.
  std::optional<std::vector<std::string>> list(const std::string& key);
  /// Empty if absent.
  TomlSection section(const std::string& key);
  /// The tables of a [[key]] list.
  std::vector<TomlSection> sections(const std::string& key);

  void finish() const;

 private:
  struct Node;
  TomlSection(std::shared_ptr<const Node> node, std::string name);
  [[nodiscard]] std::shared_ptr<const Node> find(const std::string& key) const;
  std::shared_ptr<const Node> ask(const std::string& key);

  std::shared_ptr<const Node> node_;
  std::string name_;
  std::vector<std::string> asked_;
};

/// As a TOML string or quoted key.
std::string toml_quote(const std::string& text);
std::string toml_list(const std::vector<std::string>& items);

}  // namespace stimforge
