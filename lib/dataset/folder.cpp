#include "stimforge/dataset/folder.hpp"

#include <algorithm>
#include <set>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/mask.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/dataset/listing.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

const Endings mesh_endings = {".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3ds", ".off"};

/// Masks are sought by name, so their letter case cannot be just any.
const std::vector<std::string> mask_spellings = [] {
  std::vector<std::string> spellings;
  for (const char* extension : {".png", ".PNG", ".Png"}) {
    for (const char* word : {".mask", "_mask", ".Mask", "_Mask", ".MASK", "_MASK"})
      spellings.push_back(std::string(word) + extension);
  }
  return spellings;
}();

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
    if (!has_ending(photo.id, mask_endings)) return false;
    const std::size_t stem_length = photo.id.size() - mask_endings.begin()->size();
    if (!stems.contains(photo.id.substr(0, stem_length))) return false;
    if (std::ranges::count(mask_spellings, photo.id.substr(stem_length)) == 0)
      fail("{}: write the ending of a mask's name in lower case", (folder / photo.id).string());
    return true;
  });
  return dataset;
}

Dataset list_by_category(const Path& folder, Endings endings, Dataset::Kind kind, const Progress& progress) {
  Dataset dataset = list_photos(folder, endings, kind);
  std::vector<std::string> loose;
  std::erase_if(dataset.photos, [&](const Photo& photo) {
    if (Path(photo.id).has_parent_path()) return false;
    loose.push_back(photo.id);
    return true;
  });
  if (dataset.photos.empty()) {
    fail("{} holds no {} as <category>/<file>{}", folder.string(),
         kind == Dataset::Kind::meshes ? "meshes" : "images",
         kind == Dataset::Kind::meshes ? "" : "; for COCO photos, give their annotation file too");
  }
  if (!loose.empty()) {
    progress.note(fmt::format("Left out, for being in no category's folder: {}{}.",
                              (folder / loose.front()).string(),
                              loose.size() > 1 ? fmt::format(" and {} more", loose.size() - 1) : ""));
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

cv::Mat alpha_mask(const Picture& picture) { return cuts_out(picture.alpha) ? picture.alpha : cv::Mat(); }

void find_ground(Scene& scene, const Picture& picture, const cv::Mat& mask, double level) {
  if (!mask.empty() && mask.data == picture.alpha.data)
    scene.ground = flat_image(scene.image.size(), scene.image.type(), level);
}

cv::Mat read_own_mask(const Path& image, const Picture& picture) {
  for (const std::string& ending : mask_spellings) {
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
  return alpha_mask(picture);
}

Dataset read_image_folder(const Path& folder, const Progress& progress) {
  Dataset dataset = list_by_category(folder, image_endings, Dataset::Kind::images, progress);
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

Dataset read_mesh_folder(const Path& folder, const Progress& progress) {
  return list_by_category(folder, mesh_endings, Dataset::Kind::meshes, progress);
}

}  // namespace stimforge
