#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stimforge/core/progress.hpp"
#include "stimforge/imageset/recipe.hpp"
#include "stimforge/selection/source.hpp"

namespace stimforge {

/// Where a set's material is. The sources are COCO's with `annotations`, else the plain photos in
/// the folder `images`, else the meshes alone. Leave a path empty for none.
struct Inputs {
  Path annotations = {};
  Path images = {};
  Path meshes = {};
  /// Donor scenes, in place of the annotated photos.
  Path backgrounds = {};
  /// A selection.csv to keep to. The overrides that it was made with still hold.
  Path selection = {};
  /// Fetch the photos that are needed from their coco_url, and keep them in `images`.
  bool download = false;
};

/// Changes to a recipe, which win over a selection file too.
struct Overrides {
  std::optional<std::uint64_t> seed;
  std::optional<int> views;
  /// An empty list is all categories.
  std::optional<std::vector<std::string>> categories;
  /// Set to an unset count for all.
  std::optional<std::optional<int>> per_category;
  std::optional<std::vector<std::string>> licenses;
  /// Sets whose photos must not be used, besides those that the recipe excludes.
  std::vector<Path> exclude = {};
  std::optional<std::string> name_pattern = std::nullopt;
};

/// Everything that is decided before a stimulus is drawn. It never depends on which conditions are made.
struct Plan {
  /// With the overrides in, and its categories listed as the data spells them.
  Recipe recipe;
  /// Vetoed ones too.
  std::vector<Source> sources;
  /// Null if no step needs a donor.
  std::shared_ptr<const Dataset> donor_pool;
  Path mesh_folder;
  /// The text of its SelectionOrigin.
  std::string selected_with;
  /// Why the inputs offer no donors of a kind. Conditions that need none can be made all the same.
  std::map<DonorKind, std::string> missing_donors = {};
  /// Of the selection file that it keeps to, if any.
  std::vector<SelectionRow> passed_rows = {};
};

/// Refuses conditions that need donors which the plan lacks.
void check_donors(const Plan& plan, const std::vector<const Condition*>& conditions);

Plan make_plan(Recipe recipe, const Inputs& inputs, const Overrides& overrides = {},
               const Progress& progress = {});

}  // namespace stimforge
