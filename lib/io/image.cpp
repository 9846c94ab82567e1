#include "stimforge/io/image.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/mask.hpp"
#include "stimforge/core/over_level.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/io/codecs/stored_image.hpp"
#include "stimforge/io/mapped_file.hpp"

namespace stimforge {
namespace {

using namespace std::string_view_literals;

constexpr int upright = 1;

bool swaps_sides(int orientation) { return orientation >= 5; }

cv::Size shown_size(const StoredImage& stored) {
  const cv::Size size = stored.full_size;
  return swaps_sides(stored.orientation) ? cv::Size(size.height, size.width) : size;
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
  const cv::Size shown = shown_size(stored);
  const cv::Size annotated = request.annotated_size.value_or(shown);
  if (annotated == shown) return stored.orientation;
  if (annotated == stored.full_size) return upright;
  fail("the photo is {}x{} but its annotations are for {}x{}", shown.width, shown.height, annotated.width,
       annotated.height);
}

StoredImage decode_stored(std::string_view bytes, const StoredRequest& request) {
  if (bytes.starts_with("\xFF\xD8")) return decode_jpeg(bytes, request);
  if (bytes.starts_with("\x89PNG")) return decode_png(bytes, request);
  for (const std::string_view start : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (bytes.starts_with(start)) return decode_tiff(bytes, request);
  }
  if (bytes.starts_with("RIFF") && bytes.substr(0, 12).ends_with("WEBP")) return decode_webp(bytes, request);
  if (bytes.starts_with("BM")) return decode_bmp(bytes, request);
  throw Error(bytes.empty() ? "the file is empty" : "this is not a JPEG, PNG, TIFF, WebP or BMP image");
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

cv::Mat mask_in(const StoredImage& stored) {
  if (!stored.alpha.empty() && cv::countNonZero(~stored.alpha) > 0) return stored.alpha;
  if (stored.is_lossy) fail("a mask must be lossless, such as PNG, since JPEG and the like smear its edge");
  const cv::Mat pixels = ColorProfile().to_srgb(stored.pixels);
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  cv::Mat brightest = planes[0].clone();
  for (const cv::Mat& plane : planes) cv::max(brightest, plane, brightest);
  const bool is_gray = cv::norm(with_channels(brightest, pixels.channels()), pixels) == 0;
  check_unambiguous(brightest, is_gray);
  return is_gray ? mask_from_levels(brightest) : brightest > 0;
}

}  // namespace

cv::Mat Picture::flattened(double level) const {
  if (alpha.empty()) return pixels;
  return to_bytes(over_level(to_float(pixels), alpha, level));
}

Picture decode_image(std::string_view bytes, const ImageRequest& request) {
  const StoredImage stored = decode_stored(bytes, {request});
  const int orientation = choose_orientation(stored, request);
  cv::Mat pixels = stored.profile.to_srgb(stored.pixels);
  if (request.gray) pixels = with_channels(pixels, 1);
  return {turned_upright(pixels, orientation), turned_upright(stored.alpha, orientation)};
}

Picture read_image(const Path& path, const ImageRequest& request) {
  const std::string bytes = read_file(path);
  return with_context(path.string(), [&] { return decode_image(bytes, request); });
}

cv::Size read_image_size(const Path& path) {
  const InputFile file(path);
  return with_context(path.string(), [&] {
    StoredRequest request;
    request.header_only = true;
    return shown_size(decode_stored({map_file(file).get(), file.size()}, request));
  });
}

cv::Mat read_mask(const Path& path) {
  const std::string bytes = read_file(path);
  return with_context(path.string(), [&] {
    StoredRequest request;
    request.keep_faint = true;
    const StoredImage stored = decode_stored(bytes, request);
    return turned_upright(mask_in(stored), stored.orientation);
  });
}

}  // namespace stimforge
