#include "stimforge/dataset/own_mask.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/mask.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/listing.hpp"

namespace stimforge {
namespace {

/// They are equally long.
const Endings mask_words = {".mask", "_mask", "-mask", " mask"};

std::string without_extension(const std::string& file) { return Path(file).replace_extension(); }

/// "dog/a" for dog/a_mask.png, and empty for a file with another name.
std::string owner_of(const std::string& file) {
  const std::string name = without_extension(file);
  return has_ending(name, mask_words) ? name.substr(0, name.size() - mask_words.begin()->size()) : "";
}

bool is_in_masks_folder(const Path& file) {
  const std::string folder = lower_case(file.parent_path().filename().string());
  return (folder == "mask" || folder == "masks") && file.parent_path().has_parent_path();
}

/// A name cannot tell, since face_mask.jpg may show a face.
bool looks_like_mask(const Path& path, bool has_owner) {
  std::array<std::size_t, 256> counts{};
  try {
    for (const uchar level : cv::Mat_<uchar>(read_image(path, {.gray = true}).flattened(0))) ++counts[level];
  } catch (const Error&) {
    // It is named when it is read in earnest, as a mask or as an image.
    return has_owner;
  }
  std::size_t total = 0;
  for (const std::size_t count : counts) total += count;
  // Beside its image, some black ground is enough, however soft or varied the object is.
  if (has_owner && !has_ending(path.native(), {".jpg", ".jpeg", ".jfif"}) && 50 * counts[0] >= total)
    return true;
  // Otherwise the object must be flat too: a quarter of what is not ground has one level.
  std::ranges::sort(counts, std::greater());
  return 4 * counts[1] >= total - counts[0];
}

cv::Mat alpha_mask(const Picture& picture) { return cuts_out(picture.alpha) ? picture.alpha : cv::Mat(); }

}  // namespace

std::vector<std::string> pair_masks(Dataset& dataset) {
  std::set<std::string> names;
  for (const Photo& photo : dataset.photos) names.insert(without_extension(photo.id));
  std::vector<std::string> masks(dataset.photos.size());
  for_each_index(masks.size(), [&](std::size_t i) {
    const std::string& file = dataset.photos[i].id;
    const std::string owner = owner_of(file);
    if (owner.empty() && !is_in_masks_folder(file)) return;
    if (has_ending(without_extension(file), {".mask"}) ||
        looks_like_mask(dataset.folder / file, names.contains(owner)))
      masks[i] = file;
  });
  std::erase(masks, "");
  std::set<std::string> unused(masks.begin(), masks.end());
  std::erase_if(dataset.photos, [&](const Photo& photo) { return unused.contains(photo.id); });

  // Of an image's several masks, the first PNG file counts.
  std::ranges::stable_partition(masks, [](const std::string& file) { return has_ending(file, {".png"}); });
  std::map<std::string, std::string> by_owner;
  for (const std::string& file : masks) by_owner.emplace(owner_of(file), file);
  for (const Photo& photo : dataset.photos)
    unused.erase(dataset.mask_files.emplace_back(by_owner[without_extension(photo.id)]));
  return {unused.begin(), unused.end()};
}

cv::Mat read_own_mask(const Dataset& dataset, std::size_t index, const Picture& picture) {
  if (index >= dataset.mask_files.size() || dataset.mask_files[index].empty()) return alpha_mask(picture);
  const Path path = dataset.folder / dataset.mask_files[index];
  cv::Mat mask = read_mask(path);
  if (mask.size() != picture.pixels.size()) {
    fail("{}: the mask is {}x{} but the image is {}x{}", path.string(), mask.cols, mask.rows,
         picture.pixels.cols, picture.pixels.rows);
  }
  if (cv::countNonZero(mask >= 128) == 0) fail("{}: the mask is empty", path.string());
  return mask;
}

void find_ground(Scene& scene, const Picture& picture, const cv::Mat& mask, double level) {
  if (!mask.empty() && mask.data == picture.alpha.data)
    scene.ground = flat_image(scene.image.size(), scene.image.type(), level);
}

Scene read_scene(const Path& image, const Path& mask_file, double width_degrees) {
  const Picture picture = read_image(image);
  const cv::Mat mask = mask_file.empty() ? alpha_mask(picture) : read_mask(mask_file);
  Scene scene = with_context((mask_file.empty() ? image : mask_file).string(),
                             [&] { return make_scene(picture.flattened(), mask, width_degrees); });
  find_ground(scene, picture, mask, mid_gray);
  return scene;
}

}  // namespace stimforge
