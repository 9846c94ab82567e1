#include "stimforge/imageset/manifest.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/imageset/set_targets.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge {

std::vector<std::string> manifest_columns(const Recipe& recipe) {
  std::vector<std::string> columns = {
      "stimulus_id",   "filename",      "mask",           "condition",   "category",     "source_id",
      "image_id",      "annotation_id", "donor_image_id", "sha256",      "license",      "source_url",
      "donor_license", "donor_url",     "flags",          "crop_x",      "crop_y",       "crop_width",
      "crop_height",   "box_x",         "box_y",          "box_width",   "box_height",   "pixels_per_degree",
      "view",          "mesh",          "mesh_credit",    "mask_sha256", "inputs_sha256"};
  const auto add = [&](const std::string& column) {
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
  };
  for (const Condition& condition : recipe.conditions) {
    for (const Step& step : condition.chain) {
      for (const std::string& column : step.op->records) add(column);
      if (step.op->measure) add(target_column);
      if (const auto kind = donor_of(step); kind && is_by_category(*kind)) add("donor_category");
    }
  }
  return columns;
}

std::string manifest_line(const ManifestRow& row, const std::vector<std::string>& columns) {
  std::vector<std::string> cells(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (const auto cell = row.find(columns[i]); cell != row.end()) cells[i] = cell->second;
  }
  return csv_line(cells);
}

ManifestRow manifest_row(const Table& table, std::size_t row) {
  ManifestRow cells;
  for (std::size_t column = 0; column < table.header().size(); ++column)
    cells[table.header()[column]] = table.cell(row, column);
  return cells;
}

Imageset::Imageset(Path folder, Extent extent) : folder_(std::move(folder)) {
  const SetRecord record = read_set_record(folder_);
  if (extent == Extent::whole && !record.shard.is_whole())
    fail("{} is only shard {} of a set; join the shards with 'stimforge merge'", folder_.string(),
         record.shard.text());
  if (std::filesystem::exists(folder_ / set_files::journal) ||
      !std::filesystem::exists(folder_ / set_files::manifest)) {
    fail("{}: the set is unfinished; run the command that makes it again", folder_.string());
  }
  manifest_ = Table::read(folder_ / set_files::manifest, {"stimulus_id", "filename"});
  if (size() != record.stimuli)
    fail("{}: it lists {} stimuli, but the set has {}", manifest_.name(), size(), record.stimuli);
}

std::string Imageset::cell(std::size_t row, std::string_view column) const {
  return std::string(manifest_.cell(row, manifest_.column(column)));
}

Path Imageset::image_path(std::size_t row) const {
  return with_context(manifest_.where(row), [&] { return path_within(folder_, cell(row, "filename")); });
}

Path Imageset::mask_path(std::size_t row) const {
  const std::string name = cell(row, "mask");
  return name.empty() ? Path()
                      : with_context(manifest_.where(row), [&] { return path_within(folder_, name); });
}

Scene Imageset::load(std::size_t row) const {
  const auto number = [&](std::string_view column) {
    return manifest_.number(row, manifest_.column(column));
  };
  const cv::Mat image = read_image(image_path(row)).pixels;
  // Not read_mask(), which would take a faint mask for labels.
  const cv::Mat mask = mask_path(row).empty() ? cv::Mat() : read_image(mask_path(row)).pixels;
  Scene scene = with_context(manifest_.where(row), [&] { return make_scene(image, mask); });
  scene.pixels_per_degree = number("pixels_per_degree");
  if (!mask.empty()) {
    const cv::Rect box =
        cv::Rect2d(number("box_x"), number("box_y"), number("box_width"), number("box_height"));
    scene.box = box & cv::Rect({}, image.size());
  }
  return scene;
}

}  // namespace stimforge
