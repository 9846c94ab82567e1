#include "stimforge/imageset/rerun/stimulus_key.hpp"

#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "stimforge/imageset/run/set_targets.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {

RecipeOutline::RecipeOutline(const std::string& resolved)
    : settings(resolved.substr(0, resolved.find("[conditions]\n"))), settings_digest(sha256(settings)) {
  TomlSection file = TomlSection::parse(resolved, set_files::recipe);
  views = static_cast<int>(file.integer("views", 1, max_views).value_or(1));
  TomlSection table = file.section("conditions");
  for (const std::string& name : table.keys()) {
    if (!table.is_section(name)) {
      conditions[name] = toml_list(*table.list(name));
      continue;
    }
    TomlSection condition = table.section(name);
    conditions[name] = toml_list(condition.list("steps").value_or(std::vector<std::string>()));
    for (const std::string& key : condition.keys()) {
      if (key != "steps" && key != "folder" && key != "factors")
        conditions[name] += fmt::format(", {} = {}", key, *condition.text(key));
    }
    for (const std::string& factor : condition.section("factors").keys())
      factor_columns.insert(Level{factor, {}}.column());
  }
}

std::string RecipeOutline::line_of(const std::string& condition) const {
  return conditions.contains(condition) ? condition + " = " + conditions.at(condition) : "";
}

std::string RecipeOutline::digest(const std::string& condition) const {
  return key_part(sha256(settings_digest + line_of(condition)));
}

std::string key_part(const std::string& digest) { return digest.empty() ? "0" : digest.substr(0, 12); }

void add_key(ManifestRow& row, const RecipeOutline& recipe, const Condition& condition, int view,
             SourceDigests& source) {
  row[key_column] = join({recipe.digest(condition.name), key_part(source.photo_and_mask()),
                          key_part(source.donors(condition, view)),
                          key_part(source.mesh(!row["mesh"].empty())), key_part(row[target_column])},
                         "-");
}

StimulusKey StimulusKey::read(const ManifestRow& row) {
  std::vector<std::string> parts = split(row.contains(key_column) ? row.at(key_column) : "", '-');
  parts.resize(5);
  return {parts[0], parts[1], parts[2], parts[3], parts[4]};
}

}  // namespace stimforge
