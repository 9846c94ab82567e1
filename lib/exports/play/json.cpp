#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "stimforge/core/parallel.hpp"
#include "stimforge/exports/experiment.hpp"
#include "stimforge/exports/piecewise_file.hpp"

// Items are formatted directly, which is several times faster than building a tree for each.

namespace stimforge {
namespace {

std::string json(const std::string& text) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  return std::ranges::all_of(text, is_plain) ? '"' + text + '"' : nlohmann::json(text).dump(-1, ' ', true);
}

std::string json(const std::optional<double>& number) { return number ? fmt::to_string(*number) : "null"; }

std::string fields(const play::Box& box) {
  return fmt::format(R"("x_deg":{},"y_deg":{},"width_deg":{},"height_deg":{})", box.x_deg, box.y_deg,
                     box.width_deg, box.height_deg);
}

template <typename Value>
std::string json(const std::vector<Value>& values);

std::string json(const play::Picture& picture) {
  return fmt::format(R"({{"image":{},{}}})", json(picture.image), fields(picture.box));
}

std::string json(const play::Screen& screen) {
  return fmt::format(R"({{"name":{},"ms":{},"cross":{},"trigger":{},"pictures":{}}})", json(screen.name),
                     json(screen.ms), screen.cross, screen.trigger, json(screen.pictures));
}

std::string json(const play::Option& option) {
  return fmt::format(R"({{"choice":{},"side":{},"key":{},"label":{},{}}})", json(option.choice),
                     json(option.side), json(option.key), json(option.label), fields(option.box));
}

std::string json(const play::Response& response) {
  return fmt::format(R"({{"from_screen":{},"to_screen":{},"ends_screen":{},"options":{},"correct":{}}})",
                     response.from_screen, response.to_screen, response.ends_screen, json(response.options),
                     json(response.correct));
}

std::string json(const play::Trial& trial) {
  return fmt::format(R"({{"kind":"trial","row":{},"progress":{},"self_paced":{},"onset_ms":{},"feedback":{},)"
                     R"("screens":{},"response":{}}})",
                     json(trial.row), json(trial.progress), trial.self_paced, json(trial.onset_ms),
                     trial.feedback, json(trial.screens), trial.response ? json(*trial.response) : "null");
}

std::string json(const play::Message::Entry& entry) {
  return fmt::format(R"({{"image":{},"label":{}}})", json(entry.image), json(entry.label));
}

std::string json(const play::Message& message) {
  return fmt::format(R"({{"kind":"message","text":{},"legend":{}}})", json(message.text),
                     json(message.legend));
}

std::string json(const play::Scanner& scanner) {
  return fmt::format(R"({{"kind":"scanner","text":{},"key":{}}})", json(scanner.text), json(scanner.key));
}

template <typename Value>
std::string json(const std::vector<Value>& values) {
  std::string text = "[";
  for (const Value& value : values) {
    if (text.size() > 1) text += ',';
    text += json(value);
  }
  text += ']';
  return text;
}

}  // namespace

std::string to_json(const Experiment& experiment) {
  const nlohmann::ordered_json task = {
      {"name", experiment.name},           {"id", experiment.id},
      {"lists", experiment.lists},         {"ground", experiment.ground},
      {"cross_deg", experiment.cross_deg}, {"columns", experiment.columns},
      {"screens", experiment.screens},     {"extent_deg", experiment.extent_deg}};
  return task.dump(2, ' ', true);
}

std::string to_json(const play::Item& item) {
  return std::visit([](const auto& value) { return json(value); }, item);
}

void write_list(const Experiment& experiment, std::size_t list, const Path& path, std::string_view before,
                std::string_view after) {
  PiecewiseFile file(path);
  file.write(before);
  std::string_view separator = "{\"items\":[\n";
  experiment.for_each_item(list, [&](const play::Item& item) {
    file.write(std::exchange(separator, ",\n"));
    file.write(to_json(item));
  });
  file.write("\n]}");
  file.write(after);
  file.commit();
}

void write_json_files(const Experiment& experiment, const Path& folder) {
  write_file(folder / "task.json", to_json(experiment) + '\n');
  for_each_index(experiment.lists, [&](std::size_t list) {
    write_list(experiment, list, folder / fmt::format("lists/{}.json", list + 1));
  });
}

}  // namespace stimforge
