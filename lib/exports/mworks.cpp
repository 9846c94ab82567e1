#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "stimforge/exports/task.hpp"

namespace stimforge {
namespace {

// MWorks evaluates what follows a $ in a string, so no name goes into its files: trials.csv has them.

template <typename Items, typename Format>
std::string list_variable(std::string_view name, const Items& items, const Format& format) {
  constexpr std::size_t per_line = 10;
  std::string text = fmt::format("var {} = [", name);
  for (std::size_t i = 0; i < items.size(); ++i)
    text += fmt::format("{}{}{}", i == 0 ? "" : ",", i % per_line == 0 ? "\n    " : " ", format(items[i]));
  return text + "\n    ]\n\n";
}

template <typename Items>
std::string image_group(std::string_view name, const Items& items, std::string_view parameters) {
  std::string text = fmt::format("stimulus_group {} {{\n", name);
  for (std::size_t i = 0; i < items.size(); ++i)
    text += fmt::format("    image_file {}_{} (path = '{}'; {})\n", name, i, items[i].image, parameters);
  return text + "}\n\n";
}

std::string declarations(const Task& task) {
  std::string text =
      "// The settings, images and trials that experiment.mwel runs. trials.csv has their names.\n\n";
  for (const auto& [name, value] : task.settings) text += fmt::format("var {} = {}\n", name, value);
  // Given one size, MWorks keeps an image's proportions and fits its longer side to it.
  text += '\n' + image_group("samples", task.stimuli,
                             "x_size = max(sample_width_deg, sample_height_deg); deferred = explicit");
  text +=
      image_group("left_choices", task.categories, "x_size = choice_deg; x_position = -choice_offset_deg");
  text +=
      image_group("right_choices", task.categories, "x_size = choice_deg; x_position = choice_offset_deg");

  text += "// For each list: how many trials come before it, and how many it has.\n";
  const auto lists = task.lists();
  text +=
      list_variable("list_starts", lists, [&](const auto& list) { return list.data() - task.trials.data(); });
  text += list_variable("list_sizes", lists, [](const auto& list) { return list.size(); });
  text +=
      "// For each trial: indices into the three groups, and whether the left choice is the correct one.\n";
  text += list_variable("trial_samples", task.trials, [](const MatchTrial& trial) { return trial.sample; });
  text += list_variable("trial_lefts", task.trials, std::bind_front(&Task::left_category, &task));
  text += list_variable("trial_rights", task.trials, std::bind_front(&Task::right_category, &task));
  return text + list_variable("trial_left_is_correct", task.trials,
                              [](const MatchTrial& trial) { return trial.target_is_left ? 1 : 0; });
}

}  // namespace

void write_mworks(const ExportJob& job) {
  const Task task = prepare_task(job);
  task.write_table(job.folder / "trials.csv", task.trials);
  write_file(job.folder / "trials.mwel", declarations(task));
  write_file(job.folder / "experiment.mwel", experiment_files().at("mworks_task.mwel"));
}

}  // namespace stimforge
