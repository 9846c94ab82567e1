#include "stimforge/dataset/folder.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/wording.hpp"
#include "stimforge/dataset/listing.hpp"
#include "stimforge/dataset/own_mask.hpp"

namespace stimforge {
namespace {

const Endings mesh_endings = {".glb", ".gltf", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3ds", ".off"};

void note_left_out(const Path& folder, std::vector<std::string> files, std::string_view reason,
                   const Progress& progress) {
  if (files.empty()) return;
  for (std::string& file : files) file = folder / file;
  progress.note(fmt::format("Left out, {}: {}.", reason, first_few(files)));
}

void take_out_masks(Dataset& dataset, const Progress& progress) {
  note_left_out(dataset.folder, pair_masks(dataset),
                "as masks that no image uses (rename any that is a stimulus)", progress);
}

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
  if (kind == Dataset::Kind::images) take_out_masks(dataset, progress);
  if (dataset.photos.empty()) {
    fail("{} holds no {} as <category>/<file>{}", folder.string(),
         kind == Dataset::Kind::meshes ? "meshes" : "images",
         kind == Dataset::Kind::meshes ? "" : "; for COCO photos, give their annotation file too");
  }
  note_left_out(folder, loose, "for being in no category's folder", progress);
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

Dataset read_image_folder(const Path& folder, const Progress& progress) {
  Dataset dataset = list_by_category(folder, image_endings, Dataset::Kind::images, progress);
  std::vector<RunMask> outlines(dataset.photos.size());
  for_each_index(dataset.photos.size(), [&](std::size_t i) {
    try {
      const Picture picture = read_image(dataset.path_of(dataset.photos[i]), {.gray = true});
      dataset.photos[i].size = picture.pixels.size();
      if (const cv::Mat mask = read_own_mask(dataset, i, picture); !mask.empty())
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

Dataset read_background_folder(const Path& folder, const Progress& progress) {
  Dataset dataset = list_photos(folder, image_endings, Dataset::Kind::images);
  take_out_masks(dataset, progress);
  if (dataset.photos.empty()) fail("{} holds no images", folder.string());
  return dataset;
}

Dataset read_mesh_folder(const Path& folder, const Progress& progress) {
  return list_by_category(folder, mesh_endings, Dataset::Kind::meshes, progress);
}

}  // namespace stimforge
