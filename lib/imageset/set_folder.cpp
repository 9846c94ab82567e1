#include "stimforge/imageset/set_folder.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/recipe_file.hpp"

namespace stimforge {
namespace fs = std::filesystem;

namespace {
constexpr std::string_view record_heading = "\n[set]\n";
}

SetRecord read_set_record(const Path& folder) {
  const Path path = folder / set_files::recipe;
  if (!fs::exists(path)) fail("{} is not an imageset: it has no {}", folder.string(), set_files::recipe);
  std::string text = read_text(path);
  std::erase(text, '\r');
  TomlSection file = TomlSection::parse(text, path.string());
  check_format_version(file);
  TomlSection set = file.section("set");
  const auto conditions = set.list("conditions");
  const auto stimuli = set.integer("stimuli", 0);
  const auto digest = set.text("selection_digest");
  if (!conditions || !stimuli || !digest)
    fail("{} is not an imageset: its {} lacks the [set] table", folder.string(), set_files::recipe);
  return {text.substr(0, text.rfind(record_heading)), *conditions, static_cast<std::size_t>(*stimuli),
          *digest,
          with_context(path.string(), [&] { return Shard::parse(set.text("shard").value_or("0/1")); })};
}

std::optional<std::pair<std::string, std::string>> first_difference(const std::string& a,
                                                                    const std::string& b) {
  const auto a_lines = split(a, '\n');
  const auto b_lines = split(b, '\n');
  if (a_lines == b_lines) return std::nullopt;
  const auto [in_a, in_b] = std::ranges::mismatch(a_lines, b_lines);
  return std::pair(in_a == a_lines.end() ? "" : *in_a, in_b == b_lines.end() ? "" : *in_b);
}

void write_set_record(const Path& folder, const SetRecord& record) {
  write_file(
      folder / set_files::recipe,
      fmt::format("{}{}conditions = {}\nstimuli = {}\nselection_digest = \"{}\"\n{}", record.recipe,
                  record_heading, toml_list(record.conditions), record.stimuli, record.selection_digest,
                  record.shard.is_whole() ? "" : fmt::format("shard = \"{}\"\n", record.shard.text())));
}

void write_selection(const Path& folder, const std::string& text) {
  const Path path = folder / set_files::selection;
  const std::string old = fs::exists(path) ? read_file(path) : text;
  for (int number = 1; old != text; ++number) {
    const Path backup = folder / fmt::format("selection.{}.csv", number);
    if (!fs::exists(backup)) write_file(backup, old);
    if (read_file(backup) == old) break;
  }
  write_file(path, text);
}

bool is_clutter(const Path& entry) {
  return AtomicFile::is_leftover(entry) || entry.filename() == ".DS_Store";
}

bool is_vacant(const Path& folder) {
  if (!fs::exists(folder)) return true;
  if (!fs::is_directory(folder)) fail("{} is a file, not a folder", folder.string());
  return std::ranges::all_of(fs::directory_iterator(folder), is_clutter);
}

FolderClaim::FolderClaim(const Path& folder) : lock_(folder, FolderLock::IfTaken::refuse) {
  for (const char* subfolder : {"", "images", "masks", "previews"}) lock_.remove_leftovers(subfolder);
}

}  // namespace stimforge
