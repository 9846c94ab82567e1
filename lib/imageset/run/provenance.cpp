#include "stimforge/imageset/run/provenance.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "stimforge/core/text.hpp"
#include "stimforge/imageset/store/role.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/render/mesh.hpp"

namespace stimforge {

ManifestRow planned_cells(const Plan& plan, const Item& item, const Condition& condition,
                          const std::vector<const Donor*>& donors) {
  const Source& source = *item.source;
  const Photo& photo = source.photo();
  const std::string id = item.stimulus_id(plan.recipe, condition);
  ManifestRow row{
      {"stimulus_id", id},
      {"filename", image_name(id)},
      {"condition", condition.name},
      {"category", source.category},
      {"source_id", source.id},
      {"image_id", photo.id},
      {"annotation_id", source.instance().id},
      {"license", photo.license},
      {"source_url", photo.url},
      {"other_categories", join({source.other_categories.begin(), source.other_categories.end()}, "|")},
      {"view", std::to_string(item.view + 1)}};
  for (const Level& level : condition.levels) row[level.column()] = level.value;
  if (is_backward_mask(condition)) row[role_column] = mask_role;
  const auto joined = [&](const auto& fact) {
    std::vector<std::string> facts(donors.size());
    std::ranges::transform(donors, facts.begin(), fact);
    return std::ranges::all_of(facts, &std::string::empty) ? "" : join(facts, "|");
  };
  for (const auto& [column, field] : {std::pair{"donor_image_id", &Photo::id},
                                      {"donor_license", &Photo::license},
                                      {"donor_url", &Photo::url}}) {
    row[column] = joined(
        [&, member = field](const Donor* donor) { return plan.donor_pool->photos[donor->photo].*member; });
  }
  if (const std::string categories = joined(&Donor::category); !categories.empty())
    row["donor_category"] = categories;
  // As a table reads them back.
  for (auto& [column, cell] : row) cell = std::string(trim(cell));
  return row;
}

std::vector<const Donor*> named_donors(const Source& source, std::string_view cell, std::optional<int> view) {
  const std::string ids = fmt::format("|{}|", cell);
  std::vector<const Donor*> named;
  for (const auto& [kind, donors] : source.donors) {
    std::set<std::string_view> seen;
    for (int index = 0; const Donor& donor : donors) {
      const bool is_in_view = view.value_or(index) == index;
      if (is_in_view && ids.find('|' + donor.id + '|') != std::string::npos && seen.insert(donor.id).second)
        named.push_back(&donor);
      ++index;
    }
  }
  return named;
}

std::string stimulus_inputs_digest(const Plan& plan, const Source& source, std::string source_digest,
                                   std::string_view donor_ids, std::string_view mesh, MeshCache& meshes) {
  const auto add = [&](const Path& path) { source_digest = sha256(source_digest + sha256(read_file(path))); };
  for (const Donor* donor : named_donors(source, donor_ids))
    add(plan.donor_pool->path_of(plan.donor_pool->photos[donor->photo]));
  if (!mesh.empty()) {
    const Path path = path_within(plan.mesh_folder, mesh);
    add(path);
    const std::shared_ptr<const Mesh> loaded = meshes.load(path, plan.mesh_folder);
    std::ranges::for_each(loaded->parts, add);
  }
  return source_digest;
}

}  // namespace stimforge
