#include "stimforge/imageset/imageset.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge {

Imageset::Imageset(Path folder, Extent extent) : folder_(std::move(folder)) {
  const SetRecord record = read_finished_record(folder_, extent);
  manifest_ = Table::read(folder_ / set_files::manifest, {"stimulus_id", "filename"});
  record.check_count(manifest_.name(), size());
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
