#include "stimforge/io/toml_section.hpp"

#include <algorithm>
#include <sstream>

#include <toml++/toml.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

struct TomlSection::Node {
  enum class Kind { value, list, table };
  Kind kind = Kind::table;
  std::string key;
  toml::source_position position{};
  std::string text;
  std::vector<std::shared_ptr<const Node>> children;

  Node() = default;
  Node(std::string_view own_key, const toml::node& source) : key(own_key), position(source.source().begin) {
    if (const auto* table = source.as_table()) {
      for (const auto& [name, child] : *table) children.push_back(std::make_shared<Node>(name.str(), child));
      std::ranges::stable_sort(children,
                               [](const auto& a, const auto& b) { return a->position < b->position; });
    } else if (const auto* items = source.as_array()) {
      kind = Kind::list;
      for (const auto& item : *items) children.push_back(std::make_shared<Node>(key, item));
    } else {
      kind = Kind::value;
      source.visit([&](const auto& value) {
        using Value = decltype(value);
        if constexpr (toml::is_string<Value> || toml::is_number<Value> || toml::is_boolean<Value>) {
          text = fmt::format("{}", *value);
        } else if constexpr (toml::is_value<Value>) {
          text = (std::ostringstream() << value).str();
        }
      });
    }
  }
};

TomlSection::TomlSection(std::shared_ptr<const Node> node, std::string name)
    : node_(std::move(node)), name_(std::move(name)) {}

TomlSection TomlSection::read(const Path& path) { return parse(read_text(path), path.string()); }

TomlSection TomlSection::parse(std::string_view text, const std::string& name) {
  try {
    return {std::make_shared<Node>("", toml::parse(text)), name};
  } catch (const toml::parse_error& error) {
    fail("{}, line {}: {}", name, error.source().begin.line, error.description());
  }
}

std::shared_ptr<const TomlSection::Node> TomlSection::find(const std::string& key) const {
  const auto found = std::ranges::find(node_->children, key, &Node::key);
  return found == node_->children.end() ? nullptr : *found;
}

std::shared_ptr<const TomlSection::Node> TomlSection::ask(const std::string& key) {
  if (std::ranges::count(asked_, key) == 0) asked_.push_back(key);
  return find(key);
}

std::vector<std::string> TomlSection::keys() const {
  std::vector<std::string> keys(node_->children.size());
  std::ranges::transform(node_->children, keys.begin(), &Node::key);
  return keys;
}

bool TomlSection::is_section(const std::string& key) const {
  const auto node = find(key);
  return node && node->kind == Node::Kind::table;
}

std::string TomlSection::where(const std::string& key, std::optional<std::size_t> item) const {
  auto node = find(key);
  if (node && item && *item < node->children.size()) node = node->children[*item];
  const auto line = (node ? node : node_)->position.line;
  return line == 0 ? name_ : fmt::format("{}, line {}", name_, line);
}

std::optional<std::string> TomlSection::text(const std::string& key) {
  const auto node = ask(key);
  if (!node) return std::nullopt;
  if (node->kind != Node::Kind::value) fail("{}: '{}' must be a single value", where(key), key);
  return node->text;
}

std::optional<double> TomlSection::number(const std::string& key) {
  const auto given = text(key);
  if (given && !parse_number(*given)) fail("{}: '{}' must be a number, not '{}'", where(key), key, *given);
  return given ? parse_number(*given) : std::nullopt;
}

std::optional<std::int64_t> TomlSection::integer(const std::string& key, std::int64_t least,
                                                 std::int64_t most) {
  const auto given = text(key);
  if (!given) return std::nullopt;
  const auto value = parse_integer(*given);
  if (!value || *value < least || *value > most) {
    fail("{}: '{}' must be a whole number from {} {}, not '{}'", where(key), key, least,
         most == INT64_MAX ? "up" : fmt::format("to {}", most), *given);
  }
  return value;
}

std::optional<bool> TomlSection::truth(const std::string& key) {
  const auto given = text(key);
  if (given && !parse_truth(*given))
    fail("{}: '{}' must be true or false, not '{}'", where(key), key, *given);
  return given ? parse_truth(*given) : std::nullopt;
}

std::optional<std::vector<std::string>> TomlSection::list(const std::string& key) {
  const auto node = ask(key);
  if (!node) return std::nullopt;
  std::vector<std::string> items;
  for (const auto& item : node->kind == Node::Kind::list ? node->children : std::vector{node}) {
    if (item->kind != Node::Kind::value) fail("{}: '{}' must be a list of plain values", where(key), key);
    items.push_back(item->text);
  }
  return items;
}

TomlSection TomlSection::section(const std::string& key) {
  const auto node = ask(key);
  if (node && node->kind != Node::Kind::table)
    fail("{}: '{}' must be a table, as in [{}]", where(key), key, key);
  return {node ? node : std::make_shared<Node>(), name_};
}

std::vector<TomlSection> TomlSection::sections(const std::string& key) {
  const auto node = ask(key);
  if (!node) return {};
  std::vector<TomlSection> tables;
  for (const auto& item : node->kind == Node::Kind::list ? node->children : std::vector{node}) {
    if (item->kind != Node::Kind::table) fail("{}: '{}' must be tables, as in [[{}]]", where(key), key, key);
    tables.push_back({item, name_});
  }
  return tables;
}

void TomlSection::finish() const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(asked_, key) == 0) fail("{}: {}", where(key), unknown_name("key", key, asked_));
  }
}

std::string toml_quote(const std::string& text) {
  const toml::value<std::string> value(text);
  std::ostringstream quoted;
  quoted << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string toml_list(const std::vector<std::string>& items) {
  std::vector<std::string> quoted(items.size());
  std::ranges::transform(items, quoted.begin(), toml_quote);
  return "[" + join(quoted, ", ") + "]";
}

}  // namespace stimforge
