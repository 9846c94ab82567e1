#include "fuzz/target.hpp"
#include "stimforge/exports/task/settings.hpp"

void stimforge::test::fuzz(std::string_view input) {
  const Task task = parse_task(read_text(saved("task.toml", input)), "task.toml");
  require(!cross_factors(task).all.empty());
  const std::string resolved = resolved_toml(task);
  try {
    require(resolved_toml(parse_task(resolved, "other.toml")) == resolved);
  } catch (const Error&) {
    require(false);
  }
}
