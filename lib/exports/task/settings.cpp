#include "stimforge/exports/task/settings.hpp"

#include <fmt/format.h>

namespace stimforge {

Settings cross_factors(const Task& task) {
  Settings settings{{}, {{task.screens}}};
  for (std::size_t place = 0; place < task.screens.size(); ++place) {
    const Task::Screen& screen = task.screens[place];
    const auto cross = [&](auto field, const std::string& factor) {
      if ((screen.*field).size() < 2) return;
      settings.factors.push_back(factor);
      std::vector<Setting> crossed;
      for (const Setting& earlier : settings.all) {
        for (const auto& level : screen.*field) {
          Setting& setting = crossed.emplace_back(earlier);
          setting.screens[place].*field = {level};
          setting.levels.push_back(fmt::to_string(level));
        }
      }
      settings.all = std::move(crossed);
    };
    cross(&Task::Screen::ms, screen.name + "_ms");
    cross(&Task::Screen::soa_ms, screen.name + "_soa_ms");
    cross(&Task::Screen::masks, screen.name);
  }
  return settings;
}

}  // namespace stimforge
