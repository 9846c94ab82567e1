#include <algorithm>
#include <vector>

#include <opencv2/core.hpp>
#include <png.h>

#include "stimforge/core/limits.hpp"
#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {
namespace {

struct Reader {
  // libpng owns all it allocates, so an exception may pass through it.
  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp message) { fail("damaged PNG file: {}", message); },
      [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);

  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
};

void take_bytes(png_structp png, png_bytep out, std::size_t count) {
  auto& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > unread.size()) fail("the PNG file ends early");
  std::copy_n(unread.begin(), count, out);
  unread.remove_prefix(count);
}

void read_metadata(const Reader& reader, StoredImage& stored) {
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  png_charp name = nullptr;
  int compression = 0;
  if (png_get_iCCP(reader.png, reader.info, &name, &compression, &data, &size) != 0) {
    stored.profile = ColorProfile({reinterpret_cast<const char*>(data), size}, stored.pixels.channels());
  }
  if (png_get_eXIf_1(reader.png, reader.info, &size, &data) != 0) stored.exif.assign(data, data + size);
}

}  // namespace

StoredImage decode_png(std::string_view bytes, bool keep_faint) {
  const Reader reader;
  png_set_read_fn(reader.png, &bytes, take_bytes);
  png_read_info(reader.png, reader.info);
  const png_uint_32 width = png_get_image_width(reader.png, reader.info);
  const png_uint_32 height = png_get_image_height(reader.png, reader.info);
  check_image_size(width, height);
  png_set_expand(reader.png);
  png_set_swap(reader.png);
  png_set_interlace_handling(reader.png);
  png_read_update_info(reader.png, reader.info);

  StoredImage stored;
  stored.full_size = cv::Size(width, height);
  const int depth = png_get_bit_depth(reader.png, reader.info) == 16 ? CV_16U : CV_8U;
  stored.pixels.create(stored.full_size, CV_MAKETYPE(depth, png_get_channels(reader.png, reader.info)));
  std::vector<png_bytep> rows(height);
  for (int y = 0; y < stored.pixels.rows; ++y) rows[y] = stored.pixels.ptr(y);
  png_read_image(reader.png, rows.data());
  png_read_end(reader.png, reader.info);
  if (depth == CV_16U) stored.pixels.convertTo(stored.pixels, CV_8U, 1.0 / 257, keep_faint ? 0.498 : 0);

  if (stored.pixels.channels() % 2 == 0) {
    std::vector<cv::Mat> planes;
    cv::split(stored.pixels, planes);
    stored.alpha = planes.back();
    planes.pop_back();
    cv::merge(planes, stored.pixels);
  }
  read_metadata(reader, stored);
  return stored;
}

}  // namespace stimforge
