// Encoding is much of the cost of a cheap stimulus. libpng can only compress with zlib, which takes four
// times as long as ISA-L.
#include <memory>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/io/byte_order.hpp"
#include "stimforge/io/image.hpp"

namespace stimforge {
namespace {

void add_chunk(std::string& png, std::string_view type, std::string_view data) {
  png += to_big_endian(data.size());
  const std::size_t start = png.size();
  png.append(type).append(data);
  png += to_big_endian(crc32_gzip_refl(0, reinterpret_cast<const uchar*>(&png[start]), png.size() - start));
}

void subtract_row(const uchar* row, const uchar* above, int width, uchar* __restrict out) {
  for (int x = 0; x < width; ++x) out[x] = row[x] - above[x];
}

/// Each row as its filter type and its difference from the row above.
cv::Mat filtered_rows(const cv::Mat& pixels) {
  constexpr uchar no_filter = 0;
  constexpr uchar up_filter = 2;
  const int width = pixels.cols * pixels.channels();
  cv::Mat rows(pixels.rows, width + 1, CV_8UC1);
  *rows.ptr(0) = no_filter;
  std::copy_n(pixels.ptr(0), width, rows.ptr(0) + 1);
  for (int y = 1; y < pixels.rows; ++y) {
    *rows.ptr(y) = up_filter;
    subtract_row(pixels.ptr(y), pixels.ptr(y - 1), width, rows.ptr(y) + 1);
  }
  return rows;
}

std::string deflate(const cv::Mat& rows) {
  const auto stream = std::make_unique_for_overwrite<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  const auto workspace = std::make_unique_for_overwrite<uchar[]>(ISAL_DEF_LVL1_DEFAULT);
  stream->level = 1;
  stream->level_buf = workspace.get();
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = rows.data;
  stream->avail_in = rows.total();
  // Room to store noise as it is.
  std::string deflated(rows.total() + rows.total() / 1000 + ISAL_DEF_MAX_HDR_SIZE, '\0');
  stream->next_out = reinterpret_cast<uchar*>(deflated.data());
  stream->avail_out = deflated.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) fail("cannot compress a PNG file");
  deflated.resize(stream->total_out);
  return deflated;
}

}  // namespace

std::string encode_png(const cv::Mat& pixels) {
  CV_Assert(!pixels.empty() && (pixels.type() == CV_8UC1 || pixels.type() == CV_8UC3));
  const std::string deflated = deflate(filtered_rows(pixels));

  const char color_type = pixels.channels() == 1 ? 0 : 2;
  std::string png = "\x89PNG\r\n\x1A\n";
  png.reserve(deflated.size() + 64);
  add_chunk(png, "IHDR",
            to_big_endian(pixels.cols) + to_big_endian(pixels.rows) + std::string{8, color_type, 0, 0, 0});
  add_chunk(png, "IDAT", deflated);
  add_chunk(png, "IEND", {});
  return png;
}

}  // namespace stimforge
