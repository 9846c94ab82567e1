#include "stimforge/dataset/folder.hpp"

#include <algorithm>
#include <set>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/dataset/listing.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

const Endings mesh_endings = {".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3ds", ".off"};

Dataset list_photos(const Path& folder, Endings endings, Dataset::Kind kind) {
  Dataset dataset;
  dataset.kind = kind;
  dataset.name = folder.string();
  dataset.folder = folder;
  dataset.read_outline = [](const Instance&, const Photo&) { return RunMask(); };
  for (const std::string& file : list_files(folder, endings)) {
    Photo& photo = dataset.photos.emplace_back();
    photo.id = photo.file_name = file;
  }
  std::set<Path> stems;
  for (const Photo& photo : dataset.photos) stems.insert(Path(photo.id).replace_extension());
  // Without an image to belong to, "wearing_mask.png" is an image itself.
  std::erase_if(dataset.photos, [&](const Photo& photo) {
    return has_ending(photo.id, mask_endings) &&
           stems.contains(photo.id.substr(0, photo.id.size() - mask_endings.begin()->size()));
  });
  return dataset;
}

Dataset list_by_category(const Path& folder, Endings endings, Dataset::Kind kind) {
  Dataset dataset = list_photos(folder, endings, kind);
  std::erase_if(dataset.photos, [](const Photo& photo) { return !Path(photo.id).has_parent_path(); });
  if (dataset.photos.empty()) {
    fail("{} holds no {} as <category>/<file>{}", folder.string(),
         kind == Dataset::Kind::meshes ? "meshes" : "images",
         kind == Dataset::Kind::meshes ? "" : "; for COCO photos, give their annotation file too");
  }
  for (std::uint32_t i = 0; i < dataset.photos.size(); ++i) {
    const std::string category = *Path(dataset.photos[i].id).begin();
    if (dataset.categories.empty() || dataset.categories.back() != category)
      dataset.categories.push_back(category);
    dataset.instances.push_back(
        {dataset.photos[i].id, i, static_cast<std::uint32_t>(dataset.categories.size() - 1)});
    dataset.photos[i].instances = {i};
  }
  return dataset;
}

}  // namespace

cv::Mat read_own_mask(const Path& image, const Picture& picture) {
  for (const std::string_view ending :
       {".mask.png", "_mask.png", ".mask.PNG", "_mask.PNG", "_Mask.png", "_MASK.PNG"}) {
    const Path path = Path(image).replace_extension().concat(ending);
    if (!fs::exists(path)) continue;
    cv::Mat mask = read_mask(path);
    if (mask.size() != picture.pixels.size()) {
      fail("{}: the mask is {}x{} but the image is {}x{}", path.string(), mask.cols, mask.rows,
           picture.pixels.cols, picture.pixels.rows);
    }
    if (cv::countNonZero(mask >= 128) == 0) fail("{}: the mask is empty", path.string());
    return mask;
  }
  return !picture.alpha.empty() && cv::countNonZero(~picture.alpha) > 0 ? picture.alpha : cv::Mat();
}

Dataset read_image_folder(const Path& folder) {
  Dataset dataset = list_by_category(folder, image_endings, Dataset::Kind::images);
  std::vector<RunMask> outlines(dataset.photos.size());
  for_each_index(dataset.photos.size(), [&](std::size_t i) {
    try {
      const Path path = dataset.path_of(dataset.photos[i]);
      const Picture picture = read_image(path, {.gray = true});
      dataset.photos[i].size = picture.pixels.size();
      if (const cv::Mat mask = read_own_mask(path, picture); !mask.empty())
        outlines[i] = RunMask::from_pixels(mask);
    } catch (const Error&) {
      dataset.photos[i].size = {};
    }
  });
  dataset.read_outline = [outlines = std::move(outlines)](const Instance& instance, const Photo&) {
    return outlines[instance.photo];
  };
  return dataset;
}

Dataset read_background_folder(const Path& folder) {
  Dataset dataset = list_photos(folder, image_endings, Dataset::Kind::images);
  if (dataset.photos.empty()) fail("{} holds no images", folder.string());
  return dataset;
}

Dataset read_mesh_folder(const Path& folder) {
  return list_by_category(folder, mesh_endings, Dataset::Kind::meshes);
}

}  // namespace stimforge
