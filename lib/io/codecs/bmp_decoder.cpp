#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/io/byte_order.hpp"
#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {
namespace {

constexpr std::size_t info_offset = 14;
enum Compression : std::uint32_t { plain = 0, runs_8 = 1, runs_4 = 2, bit_fields = 3, alpha_bit_fields = 6 };

std::string_view part(std::string_view bytes, std::size_t offset, std::size_t length) {
  if (offset > bytes.size() || length > bytes.size() - offset) fail("the BMP file ends early");
  return bytes.substr(offset, length);
}

std::uint32_t little_endian(std::string_view bytes, std::size_t offset, std::size_t length = 4) {
  return from_little_endian(part(bytes, offset, length));
}

struct Bitmap {
  std::string_view bytes;
  std::size_t data_offset = little_endian(bytes, 10);
  std::size_t info_size = little_endian(bytes, info_offset);
  /// The first version, from OS/2, has shorter fields.
  bool is_core = info_size == 12;
  std::int64_t width = is_core ? little_endian(bytes, 18, 2) : little_endian(bytes, 18);
  /// Negative if the top row comes first.
  std::int64_t height =
      static_cast<std::int32_t>(is_core ? little_endian(bytes, 20, 2) : little_endian(bytes, 22));
  std::uint32_t bits = little_endian(bytes, is_core ? 24 : 28, 2);
  std::uint32_t compression = is_core ? plain : little_endian(bytes, 30);

  [[nodiscard]] std::string_view row(int y) const {
    const std::size_t stride = (width * bits + 31) / 32 * 4;
    return part(bytes, data_offset + y * stride, (width * bits + 7) / 8);
  }
};

uchar index_at(std::string_view packed, std::size_t position, std::uint32_t bits) {
  const std::size_t bit = position * bits;
  return static_cast<uchar>(packed[bit / 8]) >> (8 - bits - bit % 8) & ((1U << bits) - 1);
}

cv::Mat plain_indices(const Bitmap& bitmap, cv::Size size) {
  cv::Mat indices(size, CV_8UC1);
  for (int y = 0; y < size.height; ++y) {
    const std::string_view row = bitmap.row(y);
    for (int x = 0; x < size.width; ++x) indices.ptr(y)[x] = index_at(row, x, bitmap.bits);
  }
  return indices;
}

/// Pixels that the runs skip have the first colour.
cv::Mat run_indices(const Bitmap& bitmap, cv::Size size) {
  enum Escape { end_of_row, end_of_image, jump };
  cv::Mat indices = cv::Mat::zeros(size, CV_8UC1);
  std::size_t at = bitmap.data_offset;
  const auto take = [&](std::size_t length) {
    return part(bitmap.bytes, std::exchange(at, at + length), length);
  };
  const auto take_number = [&] { return static_cast<uchar>(take(1)[0]); };
  std::int64_t x = 0;
  const auto put = [&](std::int64_t y, std::string_view packed, int count) {
    const std::size_t period = packed.size() * 8 / bitmap.bits;
    // Some writers run on into the padding of a row.
    for (int i = 0; i < count && x < size.width; ++i)
      indices.ptr(static_cast<int>(y))[x++] = index_at(packed, i % period, bitmap.bits);
  };
  for (std::int64_t y = 0; y < size.height;) {
    if (const int count = take_number(); count > 0) {
      put(y, take(1), count);
      continue;
    }
    const int code = take_number();
    if (code == end_of_image) break;
    if (code == end_of_row) {
      x = 0;
      ++y;
    } else if (code == jump) {
      x += take_number();
      y += take_number();
    } else {
      put(y, take((code * std::size_t{bitmap.bits} + 15) / 16 * 2), code);
    }
  }
  return indices;
}

/// One channel if the palette is all gray, since BMP has no other way to store gray.
cv::Mat palette_colors(const Bitmap& bitmap, const cv::Mat& indices) {
  double highest = 0;
  cv::minMaxLoc(indices, nullptr, &highest);
  const std::size_t entry_size = bitmap.is_core ? 3 : 4;
  const std::size_t start = info_offset + bitmap.info_size;
  const std::size_t count =
      std::min<std::size_t>((std::max(bitmap.data_offset, start) - start) / entry_size, 1U << bitmap.bits);
  if (highest >= static_cast<double>(count)) fail("damaged BMP file: a pixel's colour is not in the palette");
  cv::Mat_<cv::Vec3b> palette = cv::Mat::zeros(1, 256, CV_8UC3);
  bool is_gray = true;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view entry = part(bitmap.bytes, start + i * entry_size, 3);
    palette(static_cast<int>(i)) = cv::Vec3b(entry[2], entry[1], entry[0]);
    is_gray = is_gray && entry[0] == entry[1] && entry[1] == entry[2];
  }
  cv::Mat colors;
  cv::merge(std::vector(3, indices), colors);
  cv::LUT(colors, palette, colors);
  if (!is_gray) return colors;
  cv::Mat gray;
  cv::extractChannel(colors, gray, 0);
  return gray;
}

struct Fields {
  std::array<std::uint32_t, 4> masks;
  ExtraChannel extra = ExtraChannel::none;
};

Fields find_fields(const Bitmap& bitmap) {
  constexpr std::size_t masks_offset = 54;
  Fields fields{bitmap.bits == 16 ? std::array{0x7C00U, 0x3E0U, 0x1FU, 0U}
                                  : std::array{0xFF0000U, 0xFF00U, 0xFFU, 0U}};
  for (std::size_t i = 0; bitmap.compression != plain && i < 3; ++i)
    fields.masks[i] = little_endian(bitmap.bytes, masks_offset + 4 * i);
  if (bitmap.bits != 24 && (bitmap.info_size >= 56 || bitmap.compression == alpha_bit_fields))
    fields.masks[3] = little_endian(bitmap.bytes, masks_offset + 12);
  if (bitmap.compression == plain && bitmap.bits == 32) {
    // The format calls the fourth byte unused, but many programs keep alpha there.
    fields.extra = fields.masks[3] == 0 ? ExtraChannel::unnamed : ExtraChannel::alpha;
    fields.masks[3] = 0xFF000000U;
  } else if (bitmap.compression != plain && fields.masks[3] != 0) {
    fields.extra = ExtraChannel::alpha;
  }
  if (std::count(fields.masks.begin(), fields.masks.end() - 1, 0) > 0)
    fail("damaged BMP file: a colour has no bits");
  return fields;
}

cv::Mat direct_colors(const Bitmap& bitmap, cv::Size size, const Fields& fields) {
  const int channels = fields.extra == ExtraChannel::none ? 3 : 4;
  const std::size_t pixel_size = bitmap.bits / 8;
  std::array<double, 4> scales{};
  for (int c = 0; c < channels; ++c) scales[c] = 255.0 / fields.masks[c];
  cv::Mat samples(size, CV_8UC(channels));
  for (int y = 0; y < size.height; ++y) {
    const std::string_view row = bitmap.row(y);
    uchar* out = samples.ptr(y);
    if (bitmap.bits == 24) {
      row.copy(samples.ptr<char>(y), row.size());
      continue;
    }
    for (std::size_t at = 0; at < row.size(); at += pixel_size) {
      const std::uint32_t pixel = little_endian(row, at, pixel_size);
      for (int c = 0; c < channels; ++c) *out++ = cvRound((pixel & fields.masks[c]) * scales[c]);
    }
  }
  if (bitmap.bits == 24) cv::cvtColor(samples, samples, cv::COLOR_BGR2RGB);
  return samples;
}

std::string_view embedded_profile(const Bitmap& bitmap) {
  if (bitmap.info_size < 124 || part(bitmap.bytes, 70, 4) != "DEBM") return {};
  return part(bitmap.bytes, info_offset + little_endian(bitmap.bytes, 126), little_endian(bitmap.bytes, 130));
}

}  // namespace

StoredImage decode_bmp(std::string_view bytes, const StoredRequest& request) {
  const Bitmap bitmap{bytes};
  if (std::ranges::count(std::array{12U, 40U, 52U, 56U, 108U, 124U}, bitmap.info_size) == 0)
    fail("damaged or unsupported BMP file: its header has {} bytes", bitmap.info_size);
  StoredImage stored;
  stored.set_size(bitmap.width, std::abs(bitmap.height));
  if (request.header_only) return stored;

  const auto is = [&](Compression compression, std::initializer_list<std::uint32_t> depths) {
    return bitmap.compression == compression && std::ranges::count(depths, bitmap.bits) > 0;
  };
  const cv::Size size = stored.full_size;
  cv::Mat samples;
  ExtraChannel extra = ExtraChannel::none;
  if (is(runs_8, {8}) || is(runs_4, {4})) {
    samples = palette_colors(bitmap, run_indices(bitmap, size));
  } else if (is(plain, {1, 2, 4, 8})) {
    samples = palette_colors(bitmap, plain_indices(bitmap, size));
  } else if (is(plain, {16, 24, 32}) || is(bit_fields, {16, 32}) || is(alpha_bit_fields, {16, 32})) {
    const Fields fields = find_fields(bitmap);
    samples = direct_colors(bitmap, size, fields);
    extra = fields.extra;
  } else {
    fail("unsupported BMP file: compression {} with {} bits a pixel", bitmap.compression, bitmap.bits);
  }
  if (bitmap.height > 0) cv::flip(samples, samples, 0);
  stored.set_samples(samples, extra, request);
  stored.profile = ColorProfile(embedded_profile(bitmap), stored.pixels.channels());
  return stored;
}

}  // namespace stimforge
