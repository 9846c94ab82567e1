#include "stimforge/exports/choice_images.hpp"

#include <algorithm>
#include <set>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/over_level.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/imageset.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/toml_section.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

/// The box at the centre of a gray square, with its longer side spanning `fill` of it.
std::string squared(const cv::Mat& image, const cv::Rect2d& box, double fill) {
  constexpr int side = 512;
  const double extent = std::max(box.width, box.height) / fill;
  const cv::Rect2d window((box.tl() + box.br() - cv::Point2d(extent, extent)) / 2,
                          cv::Size2d(extent, extent));
  return encode_png(to_bytes(resample_padded(image, window, {side, side}, mid_gray)));
}

ChoiceImage read_choice(const Path& folder, const std::string& category) {
  const std::set<std::string> extensions = {".png", ".jpg", ".jpeg"};
  std::vector<Path> files;
  for (const Path& file : fs::directory_iterator(folder)) {
    if (lower_case(file.stem().string()) == lower_case(category) &&
        extensions.contains(lower_case(file.extension().string())))
      files.push_back(file);
  }
  if (files.size() != 1) {
    fail("{0}: it needs one picture named '{1}.png' or '{1}.jpg', and has {2}", folder.string(), category,
         files.size());
  }
  const cv::Mat image = read_image(files.front()).flattened();
  return {squared(image, cv::Rect({}, image.size()), 1), {}};
}

/// Mirrored and rescaled, so that it is at least no template of a sample.
ChoiceImage cut_out(const Imageset& set, std::size_t row) {
  const Scene scene = set.load(row);
  const bool has_object = !scene.box.empty();
  const cv::Rect box = has_object ? scene.box : cv::Rect({}, scene.image.size());
  cv::Mat object = scene.image;
  if (has_object) object = over_level(object, scene.mask, mid_gray);
  cv::Mat mirrored;
  cv::flip(object(box), mirrored, 1);
  return {squared(mirrored, cv::Rect({}, box.size()), has_object ? 0.85 : 1), set.cell(row, "source_id")};
}

bool spares_object(const std::string& step) {
  const std::vector<std::string> words = split(step, ' ');
  const std::set<std::string> harmless = {"gray", "place", "stage", "region=context"};
  return std::ranges::any_of(words, [&](const std::string& word) { return harmless.contains(word); });
}

/// One condition for all categories, so that no choice stands out by its style: of those that leave the
/// object as it is, the one with the fewest steps.
std::string find_condition(const Imageset& set, const std::string& wanted) {
  const std::vector<std::string> names = read_set_record(set.folder()).conditions;
  if (!wanted.empty()) {
    if (std::ranges::count(names, wanted) == 0) throw UsageError(unknown_name("condition", wanted, names));
    return wanted;
  }
  TomlSection conditions = TomlSection::read(set.folder() / set_files::recipe).section("conditions");
  std::vector<std::pair<std::size_t, std::string>> usable;
  for (const std::string& name : names) {
    const bool is_table = conditions.is_section(name);
    if (is_table && conditions.section(name).text("folder")) continue;
    const auto steps = is_table ? conditions.section(name).list("steps") : conditions.list(name);
    if (steps && std::ranges::all_of(*steps, spares_object)) usable.emplace_back(steps->size(), name);
  }
  if (usable.empty()) {
    fail(
        "{}: no condition shows the objects unchanged, to cut choice images out of; give pictures with "
        "--choices, or name a condition with --choice-condition",
        set.folder().string());
  }
  return std::ranges::min(usable, {}, [](const auto& entry) { return entry.first; }).second;
}

/// Best is an object that is no sample, then one with few flags, then a large one.
std::size_t best_row(const Imageset& set, const std::string& category, const std::string& condition,
                     const std::set<std::string>& sample_sources) {
  std::vector<std::tuple<bool, std::size_t, double, std::size_t>> ranks;
  for (std::size_t row = 0; row < set.size(); ++row) {
    if (set.cell(row, "category") != category || set.cell(row, "condition") != condition) continue;
    const auto number = [&](std::string_view column) {
      return parse_number(set.cell(row, column)).value_or(0);
    };
    ranks.emplace_back(sample_sources.contains(set.cell(row, "source_id")),
                       split(set.cell(row, "flags"), ' ').size(), -number("box_width") * number("box_height"),
                       row);
  }
  if (ranks.empty())
    fail("{}: it has no '{}' in the condition '{}' to be a choice image", set.folder().string(), category,
         condition);
  return std::get<3>(std::ranges::min(ranks));
}

}  // namespace

std::vector<ChoiceImage> make_choice_images(const Imageset& set, const std::vector<std::string>& categories,
                                            const TaskOptions& options) {
  const Path folder = options.choices.empty() ? set.folder() : options.choices;
  if (!fs::is_directory(folder)) fail("{}: no such folder", folder.string());
  std::vector<ChoiceImage> images(categories.size());
  if (!fs::exists(folder / set_files::recipe)) {
    if (!options.choice_condition.empty())
      fail<UsageError>("--choice-condition needs an imageset, and {} is not one", folder.string());
    std::ranges::transform(categories, images.begin(), std::bind_front(read_choice, folder));
    return images;
  }

  const Imageset objects(folder);
  const std::string condition = find_condition(objects, options.choice_condition);
  std::set<std::string> sample_sources;
  for (std::size_t row = 0; row < set.size(); ++row) sample_sources.insert(set.cell(row, "source_id"));
  std::ranges::transform(categories, images.begin(), [&](const std::string& category) {
    return cut_out(objects, best_row(objects, category, condition, sample_sources));
  });
  return images;
}

}  // namespace stimforge
