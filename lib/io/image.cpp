#include "stimforge/io/image.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include <libexif/exif-data.h>
#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/mask.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {
namespace {

constexpr int upright = 1;

bool swaps_sides(int orientation) { return orientation >= 5; }

int exif_orientation(const std::string& tiff) {
  if (tiff.empty()) return upright;
  const std::string block = std::string("Exif\0\0", 6) + tiff;
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const uchar*>(block.data()), block.size()), exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return upright;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : upright;
}

cv::Mat turned_upright(const cv::Mat& stored, int orientation) {
  if (stored.empty()) return stored;
  cv::Mat turned = swaps_sides(orientation) ? stored.t() : stored;
  // Orientations 2, 3 and 4 mirror left to right, both ways, and top to bottom; 6 to 8 likewise, transposed.
  constexpr std::array flip_codes = {1, -1, 0};
  if (const int mirror = (orientation - 1) % 4; mirror > 0) cv::flip(turned, turned, flip_codes[mirror - 1]);
  return turned;
}

int choose_orientation(const StoredImage& stored, const ImageRequest& request) {
  const int orientation = exif_orientation(stored.exif);
  const cv::Size size = stored.full_size;
  const cv::Size shown = swaps_sides(orientation) ? cv::Size(size.height, size.width) : size;
  const cv::Size annotated = request.annotated_size.value_or(shown);
  if (annotated == shown) return orientation;
  if (annotated == size) return upright;
  fail("the photo is {}x{} but its annotations are for {}x{}", shown.width, shown.height, annotated.width,
       annotated.height);
}

StoredImage decode_stored(std::string_view bytes, const ImageRequest& request) {
  if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes, request);
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes);
  throw Error(bytes.empty() ? "the file is empty" : "this is not a JPEG or PNG image");
}

void check_unambiguous(const cv::Mat& mask, bool is_gray) {
  constexpr int highest_label = 100;
  constexpr int fewest_soft_levels = 3;
  std::array<std::size_t, 256> counts{};
  for (const uchar level : std::span(mask.data, mask.total())) ++counts[level];
  const bool is_weights = is_gray && counts[255] > 0;
  const auto levels = counts.size() - std::ranges::count(counts, 0);
  if (counts[0] == 0 && levels > 1 && (!is_weights || levels <= fewest_soft_levels)) {
    fail("the mask has no black, so its background is unknown; save it as white on black");
  }
  // A soft edge is thinner than its object, and its levels are many.
  const auto* label = std::max_element(counts.begin() + 1, counts.begin() + highest_label);
  if (is_weights && *label > counts[255] && levels < 32) {
    fail(
        "the mask has both {} and 255, which could be labels or weights; save the object as 255 and the rest "
        "as 0",
        label - counts.begin());
  }
}

}  // namespace

cv::Mat Picture::flattened(double level) const {
  if (alpha.empty()) return pixels;
  const cv::Mat gray(pixels.size(), CV_32FC(pixels.channels()), cv::Scalar::all(level));
  return to_bytes(blend(to_float(pixels), gray, alpha));
}

Picture decode_image(std::string_view bytes, const ImageRequest& request) {
  const StoredImage stored = decode_stored(bytes, request);
  const int orientation = choose_orientation(stored, request);
  cv::Mat pixels = stored.profile.to_srgb(stored.pixels);
  if (request.gray) pixels = with_channels(pixels, 1);
  return {turned_upright(pixels, orientation), turned_upright(stored.alpha, orientation)};
}

Picture read_image(const Path& path, const ImageRequest& request) {
  const std::string bytes = read_file(path);
  return with_context(path.string(), [&] { return decode_image(bytes, request); });
}

cv::Mat read_mask(const Path& path) {
  const std::string bytes = read_file(path);
  return with_context(path.string(), [&]() -> cv::Mat {
    if (bytes.starts_with("\xFF\xD8")) fail("a mask must be a PNG file, since JPEG smears its edge");
    const StoredImage stored =
        bytes.starts_with("\x89PNG") ? decode_png(bytes, true) : decode_stored(bytes, {});
    if (!stored.alpha.empty() && cv::countNonZero(~stored.alpha) > 0) return stored.alpha;

    std::vector<cv::Mat> planes;
    cv::split(stored.pixels, planes);
    cv::Mat brightest = planes[0].clone();
    for (const cv::Mat& plane : planes) cv::max(brightest, plane, brightest);
    const bool is_gray = cv::norm(with_channels(brightest, stored.pixels.channels()), stored.pixels) == 0;
    check_unambiguous(brightest, is_gray);
    return is_gray ? mask_from_levels(brightest) : brightest > 0;
  });
}

}  // namespace stimforge
