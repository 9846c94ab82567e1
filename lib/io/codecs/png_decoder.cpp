#include <algorithm>
#include <vector>

#include <opencv2/core.hpp>
#include <png.h>

#include "stimforge/core/error.hpp"
#include "stimforge/io/codecs/png_chunks.hpp"
#include "stimforge/io/codecs/stored_image.hpp"
#include "stimforge/io/label_image.hpp"

namespace stimforge {
namespace {

void take_bytes(png_structp png, png_bytep out, std::size_t count) {
  auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > unread.size()) fail("the PNG file ends early");
  std::copy_n(unread.begin(), count, out);
  unread.remove_prefix(count);
}

class PngReader {
 public:
  explicit PngReader(std::string_view bytes) : unread_(bytes), chunks_(list_png_chunks(bytes)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  StoredImage read_header() {
    png_set_read_fn(png_, &unread_, take_bytes);
    // Compressed text is not needed, and a small file can hold gigabytes of it.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, reinterpret_cast<png_const_bytep>("zTXt\0iTXt"),
                                2);
    png_read_info(png_, info_);
    StoredImage stored;
    stored.set_size(png_get_image_width(png_, info_), png_get_image_height(png_, info_));
    const auto exif = std::ranges::find(chunks_, "eXIf", &PngChunk::type);
    if (exif != chunks_.end()) stored.set_exif(exif->data);
    return stored;
  }

  [[nodiscard]] std::vector<std::int32_t> palette() const {
    png_colorp colors = nullptr;
    int count = 0;
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_get_PLTE(png_, info_, &colors, &count);
    std::vector<std::int32_t> packed(count);
    for (int i = 0; i < count; ++i) packed[i] = pack_color(colors[i].red, colors[i].green, colors[i].blue);
    return packed;
  }

  [[nodiscard]] std::string_view profile() const {
    png_bytep data = nullptr;
    png_uint_32 size = 0;
    png_charp name = nullptr;
    int compression = 0;
    png_get_iCCP(png_, info_, &name, &compression, &data, &size);
    return {reinterpret_cast<const char*>(data), size};
  }

  /// Without `as_light`, palette indices and values of under 8 bits stay as they are.
  cv::Mat read_samples(cv::Size size, bool as_light) {
    const bool expands = as_light && (!palette().empty() || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0);
    if (!expands && png_get_bit_depth(png_, info_) == 8 &&
        png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE) {
      if (cv::Mat samples = inflate_png_rows(chunks_, size, png_get_channels(png_, info_)); !samples.empty())
        return samples;
    }
    (as_light ? png_set_expand : png_set_packing)(png_);
    png_set_swap(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const int depth = png_get_bit_depth(png_, info_) == 16 ? CV_16U : CV_8U;
    cv::Mat samples(size, CV_MAKETYPE(depth, png_get_channels(png_, info_)));
    std::vector<png_bytep> rows(size.height);
    for (int y = 0; y < size.height; ++y) rows[y] = samples.ptr(y);
    png_read_image(png_, rows.data());
    png_read_end(png_, info_);
    return samples;
  }

 private:
  std::string_view unread_;
  std::vector<PngChunk> chunks_;
  // libpng owns all it allocates, so an exception may pass through it.
  png_structp png_ = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp message) { fail("damaged PNG file: {}", message); },
      [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

bool has_alpha(const cv::Mat& samples) { return samples.channels() % 2 == 0; }

LabelImage decode_labels(std::string_view bytes) {
  if (!bytes.starts_with("\x89PNG")) fail("labels must be a PNG file");
  PngReader reader(bytes);
  const cv::Mat samples = reader.read_samples(reader.read_header().full_size, false);
  LabelImage labels{{}, samples.channels() >= 3, samples.depth() == CV_16U, reader.palette()};
  if (labels.is_color && labels.has_16_bits) fail("labels in colour must have 8 bits a channel");
  std::vector<cv::Mat> planes;
  cv::split(samples, planes);
  planes[0].convertTo(labels.values, CV_32S);
  if (labels.is_color) {
    auto* values = labels.values.ptr<std::int32_t>();
    for (std::size_t i = 0, count = samples.total(); i < count; ++i)
      values[i] = pack_color(values[i], planes[1].data[i], planes[2].data[i]);
  }
  if (has_alpha(samples)) labels.values.setTo(0, planes.back() == 0);
  return labels;
}

}  // namespace

StoredImage decode_png(std::string_view bytes, const StoredRequest& request) {
  PngReader reader(bytes);
  StoredImage stored = reader.read_header();
  if (request.header_only) return stored;
  const cv::Mat samples = reader.read_samples(stored.full_size, true);
  stored.set_samples(samples, has_alpha(samples) ? ExtraChannel::alpha : ExtraChannel::none, request);
  stored.profile = ColorProfile(reader.profile(), stored.pixels.channels());
  return stored;
}

LabelImage read_label_image(const Path& path) {
  const std::string bytes = read_file(path);
  return with_context(path.string(), [&] { return decode_labels(bytes); });
}

}  // namespace stimforge
