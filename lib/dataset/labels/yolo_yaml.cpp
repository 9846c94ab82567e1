#include "stimforge/dataset/labels/yolo_yaml.hpp"

#include <memory>
#include <vector>

#include <yaml.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {
namespace {

struct Node {
  yaml_event_type_t type;
  std::string text = {};
  /// Of a map, its keys and values in turn.
  std::vector<Node> children = {};
};

/// From events, since libyaml's own loader has no limit on nesting, and takes minutes over a deep file.
Node parse_yaml(std::string_view text) {
  constexpr std::size_t most_depth = 32;
  yaml_parser_t parser{};
  yaml_parser_initialize(&parser);
  const std::unique_ptr<yaml_parser_t, decltype(&yaml_parser_delete)> owner(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(text.data()), text.size());
  std::vector<Node> open;
  while (true) {
    yaml_event_t event{};
    if (yaml_parser_parse(&parser, &event) == 0)
      fail("this is not valid YAML at line {}: {}", parser.problem_mark.line + 1, parser.problem);
    Node node{event.type};
    if (node.type == YAML_SCALAR_EVENT)
      node.text.assign(reinterpret_cast<const char*>(event.data.scalar.value), event.data.scalar.length);
    yaml_event_delete(&event);

    if (node.type == YAML_STREAM_START_EVENT || node.type == YAML_DOCUMENT_START_EVENT) continue;
    if (node.type == YAML_MAPPING_START_EVENT || node.type == YAML_SEQUENCE_START_EVENT) {
      if (open.size() == most_depth) fail("it is nested over the limit of {} levels", most_depth);
      open.push_back(std::move(node));
      continue;
    }
    if (node.type == YAML_MAPPING_END_EVENT || node.type == YAML_SEQUENCE_END_EVENT) {
      node = std::move(open.back());
      open.pop_back();
    }
    if (open.empty()) return node;
    open.back().children.push_back(std::move(node));
  }
}

const Node* find(const Node& map, std::string_view key) {
  for (std::size_t i = 0; map.type == YAML_MAPPING_START_EVENT && i < map.children.size(); i += 2) {
    if (map.children[i].text == key) return &map.children[i + 1];
  }
  return nullptr;
}

}  // namespace

std::map<std::int64_t, std::string> parse_yolo_names(std::string_view yaml) {
  const Node root = parse_yaml(yaml);
  if (find(root, "kpt_shape") != nullptr) fail("it has no masks: its labels are keypoints");
  const Node* names = find(root, "names");
  if (names == nullptr) fail("it has no 'names'");
  const bool is_map = names->type == YAML_MAPPING_START_EVENT;
  std::map<std::int64_t, std::string> by_number;
  for (std::size_t i = 0; i < names->children.size(); ++i) {
    const auto number = is_map ? parse_integer(names->children[i++].text) : static_cast<std::int64_t>(i);
    const std::string_view name = trim(names->children[i].text);
    if (!number || name.empty() || !by_number.emplace(*number, name).second)
      fail("its 'names' must be a list of names, or give each number one name");
  }
  return by_number;
}

}  // namespace stimforge
