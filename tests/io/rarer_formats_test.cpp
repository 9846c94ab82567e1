#include <gif_lib.h>
#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

using namespace std::string_literals;

std::string error_in(std::string_view bytes) {
  return error_of([&] { decode_image(bytes); });
}

struct GifOptions {
  bool is_interlaced = false;
  int transparent = NO_TRANSPARENT_COLOR;
  int frames = 1;
};

/// Index i is the colour (i, 255 - i, 7).
std::string gif_of(cv::Mat1b indices, const GifOptions& options = {}) {
  std::string bytes;
  GifFileType* gif = EGifOpen(
      &bytes,
      [](GifFileType* file, const GifByteType* data, int count) {
        static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(data), count);
        return count;
      },
      nullptr);
  std::vector<GifColorType> colors(256);
  for (int i = 0; i < 256; ++i) colors[i] = {static_cast<uchar>(i), static_cast<uchar>(255 - i), 7};
  const ColorMapObject palette{256, 8, false, colors.data()};
  EGifPutScreenDesc(gif, indices.cols, indices.rows, 8, 0, &palette);
  for (int frame = 0; frame < options.frames; ++frame) {
    const GraphicsControlBlock control{0, false, 0, options.transparent};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, block.size(), block.data());
    EGifPutImageDesc(gif, 0, 0, indices.cols, indices.rows, options.is_interlaced, nullptr);
    const std::vector<int> interlaced = {0, 8, 4, 2, 6, 1, 3, 5, 7};
    for (int y = 0; y < indices.rows; ++y)
      EGifPutLine(gif, indices[options.is_interlaced ? interlaced.at(y) : y], indices.cols);
  }
  EGifCloseFile(gif, nullptr);
  return bytes;
}

}  // namespace

TEST_CASE("netpbm files of every kind") {
  const auto levels = [](const std::string& bytes) {
    return std::vector<uchar>(decode_image(bytes).pixels.reshape(1, 1));
  };
  const std::vector<uchar> bitmap = {0, 255, 0, 255, 255, 0};
  CHECK(levels("P1\n# by hand\n3 2\n101\n0 0 1\n") == bitmap);
  CHECK(levels("P4 3 2\n\xBF\x20") == bitmap);
  CHECK(levels("P2\r\n3 1\r\n15\r\n0 5 15\r\n") == std::vector<uchar>{0, 85, 255});
  // The first pixels look like white space and a comment.
  CHECK(levels("P5 3 1 255\n\n# ") == std::vector<uchar>{10, 35, 32});
  CHECK(levels("P5 2 1 1023\n\x03\xFF\x01\x00"s) == std::vector<uchar>{255, 64});
  CHECK(levels("P3 1 1 255 1 2 3") == std::vector<uchar>{1, 2, 3});
  CHECK(decode_image("P6 1 1 255\nabc").pixels.at<cv::Vec3b>(0) == cv::Vec3b('a', 'b', 'c'));

  check_mentions(error_in("P5 3 1 255\nab"), {"ends early"});
  check_mentions(error_in("P5 10000 10000 255\nab"), {"ends early"});
  check_mentions(error_in("P5 60000 60000 255\n"), {"60000x60000"});
  check_mentions(error_in("P5 2 1 255\r\nab"), {"more pixels"});
  check_mentions(error_in("P2 1 1 15 16"), {"16", "15"});
  check_mentions(error_in("P2 1 1 0 0"), {"damaged"});
  check_mentions(error_in("P2 99999999999999999999 1 1 0"), {"damaged"});
  check_mentions(error_in("P5 1 1 255\naP5 1 1 255\nb"), {"several images"});
}

TEST_CASE("GIF files, interlaced or transparent, but not animated") {
  const cv::Mat1b indices = textured_image({13, 9}, 1, 1);
  cv::Mat expected;
  cv::merge(std::vector<cv::Mat>{indices, 255 - indices, flat_image(indices.size(), CV_8UC1, 7)}, expected);
  for (const bool is_interlaced : {false, true}) {
    const Picture picture = decode_image(gif_of(indices.clone(), {is_interlaced}));
    CHECK(max_difference(picture.pixels, expected) == 0);
    CHECK(picture.alpha.empty());
  }
  const int clear = indices(4, 4);
  CHECK(max_difference(decode_image(gif_of(indices.clone(), {.transparent = clear})).alpha,
                       indices != clear) == 0);
  check_mentions(error_in(gif_of(indices.clone(), {.frames = 2})), {"animation"});
  const std::string whole = gif_of(indices.clone());
  for (const std::size_t length : {std::size_t{8}, whole.size() - 20})
    check_mentions(error_in(whole.substr(0, length)), {"ends early"});
}

}  // namespace stimforge::test
