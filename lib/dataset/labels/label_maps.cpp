#include "stimforge/dataset/labels/label_maps.hpp"

#include <algorithm>
#include <set>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/dataset/labels/label_names.hpp"
#include "stimforge/dataset/labels/label_runs.hpp"
#include "stimforge/dataset/labels/photo_matching.hpp"
#include "stimforge/dataset/listing.hpp"
#include "stimforge/io/label_image.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view voc_classes = "SegmentationClass";
constexpr std::string_view voc_objects = "SegmentationObject";

/// The folder beside `folder` whose name begins with `to` instead of `from`, or nothing.
std::optional<Path> sibling(const Path& folder, std::string_view from, std::string_view to) {
  const Path full = full_folder(folder);
  std::string name = full.filename().string();
  if (!name.starts_with(from)) return std::nullopt;
  return full.parent_path() / name.replace(0, from.size(), to);
}

struct LabelFolder {
  Path folder;
  std::optional<Path> objects = sibling(folder, voc_classes, voc_objects);

  [[nodiscard]] LabelRuns split(const std::string& file, const LabelImage& classes) const {
    const cv::Mat things =
        objects && fs::exists(*objects / file) ? read_label_image(*objects / file).values : cv::Mat();
    return with_context((folder / file).string(), [&] {
      if (!things.empty() && things.size() != classes.values.size())
        fail("its size is not that of {}", (*objects / file).string());
      return split_labels(classes.values, things);
    });
  }
};

std::vector<std::string> list_labels(const Path& folder) {
  std::vector<std::string> files = list_files(folder, {".png"});
  // Where they are called masks after other files, those are their photos.
  std::set<Path> stems;
  for (const std::string& file : files) stems.insert(Path(file).stem());
  const auto is_mask = [](const std::string& file) { return has_ending(file, mask_endings); };
  const auto has_photo = [&](const std::string& file) {
    return is_mask(file) && stems.contains(photo_stem(file));
  };
  if (std::ranges::any_of(files, has_photo)) std::erase_if(files, std::not_fn(is_mask));
  return files;
}

/// Whether most of a value's pixels lie between two other values, judged at the middle of each run.
bool is_transition(const RunMask& mask, const cv::Mat_<std::int32_t>& values) {
  double between = 0;
  for (const RunMask::Run& run : mask.runs) {
    const cv::Point at(run.x, (run.top + run.bottom) / 2);
    const auto steps = [&](cv::Point step) {
      const cv::Rect inside({}, values.size());
      if (!inside.contains(at - step) || !inside.contains(at + step)) return false;
      const std::int32_t before = values(at - step);
      const std::int32_t after = values(at + step);
      return before != values(at) && after != values(at) && before != after;
    };
    if (steps({1, 0}) || steps({0, 1})) between += run.bottom - run.top;
  }
  return 2 * between > mask.area();
}

/// Smoothing or resizing leaves many values along the edges, beside few that fill an area.
bool has_soft_edges(const LabelRuns& runs, const LabelImage& image) {
  const auto transitions = static_cast<std::size_t>(std::ranges::count_if(
      runs, [&](const auto& label) { return is_transition(label.second, image.values); }));
  const std::size_t areas = runs.size() - transitions;
  const bool is_black_and_white = areas == 2 && runs.contains(0) && runs.contains(255);
  return transitions > (is_black_and_white ? 0 : areas);
}

/// The objects of one file, by their keys in its LabelRuns.
using Objects = std::vector<std::pair<std::uint64_t, Label>>;

Objects list_objects(const LabelRuns& runs, const LabelImage& image, const ClassList& classes) {
  constexpr std::size_t most_unnamed = 64;
  std::set<std::int32_t> values;
  Objects objects;
  for (const auto& [key, mask] : runs) {
    const auto value = static_cast<std::int32_t>(key);
    values.insert(value);
    if (const auto label = name_label(value, image, classes)) objects.emplace_back(key, *label);
  }
  if (classes.file.empty() && values.size() > most_unnamed) {
    fail("its {} values look like a photo or a soft mask; if they are classes, name them in classes.csv",
         values.size());
  }
  if (classes.file.empty() && has_soft_edges(runs, image)) {
    fail(
        "it has soft edges, whose levels would be read as classes; save it with one value for each class, "
        "such as 255 on 0. If all {} values are classes, name them in classes.csv",
        values.size());
  }
  return objects;
}

}  // namespace

std::optional<Path> find_voc_classes(const Path& folder) {
  // Older versions of labelme keep arrays in SegmentationClass, and the images in SegmentationClassPNG.
  for (const auto& classes :
       {std::optional(folder / "SegmentationClassPNG"), std::optional(folder / voc_classes),
        sibling(folder, voc_objects, voc_classes)}) {
    if (classes && fs::is_directory(*classes)) return classes;
  }
  return std::nullopt;
}

Dataset read_label_maps(const Path& folder, const Path& images) {
  const LabelFolder labels{folder};
  const std::vector<std::string> files = list_labels(folder);
  Dataset dataset;
  dataset.name = folder.string();
  dataset.folder = images;
  dataset.photos = match_photos(folder, files, images);

  ClassLists lists(full_folder(folder).parent_path());
  const ClassList fallback = labels.objects && are_voc_names(files) ? voc_class_list() : ClassList();
  std::vector<const ClassList*> classes;
  for (const std::string& file : files) {
    const ClassList& list = lists.of(folder / file);
    classes.push_back(list.file.empty() ? &fallback : &list);
  }
  std::vector<Objects> objects(files.size());
  for_each_index(files.size(), [&](std::size_t i) {
    const LabelImage image = read_label_image(folder / files[i]);
    const LabelRuns runs = labels.split(files[i], image);
    dataset.photos[i].size = image.values.size();
    objects[i] =
        with_context((folder / files[i]).string(), [&] { return list_objects(runs, image, *classes[i]); });
  });

  const bool has_void = std::ranges::any_of(objects, [](const Objects& some) {
    return std::ranges::any_of(some, [](const auto& object) { return !object.second.may_be_void; });
  });
  for (std::uint32_t i = 0; i < files.size(); ++i) {
    for (const auto& [key, label] : objects[i]) {
      if (label.may_be_void && has_void) continue;
      dataset.add({object_id(files[i], dataset.photos[i].instances.size() + 1), i,
                   dataset.add_category(label.name), false, key, 1});
    }
  }
  if (dataset.instances.empty()) fail("{}: it has no masks: its labels are all background", dataset.name);
  dataset.read_outline = outlines_by_photo([labels, files](std::uint32_t photo, const Photo&) {
    return labels.split(files[photo], read_label_image(labels.folder / files[photo]));
  });
  return dataset;
}

}  // namespace stimforge
