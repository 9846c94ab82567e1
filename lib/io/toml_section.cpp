#include "stimforge/io/toml_section.hpp"

#include <algorithm>
#include <sstream>

#include <toml++/toml.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

constexpr std::size_t most_bytes = 64 << 20;
constexpr std::size_t most_keys = 20'000;
constexpr int most_depth = 32;

/// Just past the string or comment that starts at `at`.
std::size_t skip_text(std::string_view text, std::size_t at) {
  const char mark = text[at];
  if (mark == '#') return text.find('\n', at);
  const std::string triple(3, mark);
  const std::string quote = text.substr(at).starts_with(triple) ? triple : std::string(1, mark);
  at += quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote))
    at += mark == '"' && text[at] == '\\' ? 2 : 1;
  return quote == triple ? text.find_first_not_of(mark, at) : at + 1;
}

/// Before parsing, since toml++ follows the dots of a key to any depth, until the stack overflows.
void check_limits(std::string_view text, const std::string& name) {
  if (text.size() > most_bytes) fail("{}: it is over the limit of {} MiB", name, most_bytes >> 20);
  int brackets = 0;
  int dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    at = letter == '"' || letter == '\'' || letter == '#' ? skip_text(text, at) : at + 1;
    if (letter == '[' || letter == '{') ++brackets;
    if (letter == ']' || letter == '}') --brackets;
    if (letter == '.') ++dots;
    if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
    if (std::max(brackets, dots) > most_depth) {
      fail("{}, line {}: it is nested over the limit of {} levels", name,
           1 + std::ranges::count(text.substr(0, at), '\n'), most_depth);
    }
  }
}

/// For what word processors and Windows put into a line, which TOML's own message does not explain.
std::string_view advice_on(std::string_view text, std::size_t line) {
  for (; line > 1; --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  text = text.substr(0, text.find('\n'));
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (has("“") || has("”") || has("„") || has("‘") || has("’"))
    return "; replace the curly quotes with plain \"";
  if (has("\xC2\xA0")) return "; replace the no-break space with a plain one";
  return has("\\") ? "; write paths with /" : "";
}

}  // namespace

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
      if (table->size() > most_keys) fail("a table is over the limit of {} keys", most_keys);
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
  check_limits(text, name);
  try {
    return {with_context(name, [&] { return std::make_shared<Node>("", toml::parse(text)); }), name};
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    fail("{}, line {}: {}{}", name, line, error.description(), advice_on(text, line));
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
