#include "stimforge/io/image.hpp"

#include <opencv2/core.hpp>
#include <png.h>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/random.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

void write_with_libpng(const Path& path, const cv::Mat& pixels, png_uint_32 format) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = pixels.cols;
  png.height = pixels.rows;
  png.format = format;
  REQUIRE(png_image_write_to_file(&png, path.string().c_str(), 0, pixels.data, 0, nullptr) != 0);
}

}  // namespace

TEST_CASE("libpng reads back every kind of picture that is encoded") {
  Random random(5);
  for (int trial = 0; trial < 300; ++trial) {
    const int longest = trial % 10 == 0 ? 600 : 40;
    const cv::Size size(1 + random.below(longest), 1 + random.below(longest));
    cv::Mat image = textured_image(size, trial % 2 == 0 ? 1 : 3, trial);
    // Noise, flat areas with runs of every length, and symbols too rare to be sampled.
    if (trial % 3 > 0)
      image.setTo(cv::Scalar::all(trial % 256), trial % 3 == 1 ? blob_mask(size) : cv::Mat());
    for (int speck = 0; speck < trial % 7; ++speck)
      image.data[random.below(image.total() * image.channels())] = random.below(256);
    CAPTURE(trial);
    REQUIRE(max_difference(decode_image(encode_png(image)).pixels, image) == 0);
  }
  CHECK(encode_png(flat_image({512, 512}, CV_8UC1, mid_gray)).size() < 512 * 512 / 50);
}

TEST_CASE("a photo that is cut short or garbled is an error, never a gray picture") {
  const std::string jpeg = read_file(source_path("assets/demo/coffee.jpg"));
  check_mentions(error_of([&] { decode_image(jpeg.substr(0, jpeg.size() / 2)); }), {"ends early"});
  check_mentions(error_of([&] { decode_image(std::string(jpeg).erase(jpeg.size() / 2, 4000)); }),
                 {"damaged JPEG"});
  const std::string png = encode_png(textured_image({40, 40}, 1, 0));
  check_mentions(error_of([&] { decode_image(png.substr(0, png.size() - 20)); }), {"ends early"});
  check_mentions(error_of([&] { decode_image(std::string(png).replace(200, 2, "??")); }), {"damaged PNG"});
  check_mentions(error_of([&] { decode_image(png, {.annotated_size = cv::Size(41, 40)}); }),
                 {"40x40", "41x40"});
}

TEST_CASE("a 16-bit label is kept, and a mask that could mean two things is an error") {
  const Scratch scratch;
  const cv::Mat object = blob_mask({40, 30}) == 255;
  cv::Mat labels;
  object.convertTo(labels, CV_16U, 1.0 / 255);
  write_with_libpng(scratch / "m.png", labels, PNG_FORMAT_LINEAR_Y);
  CHECK(max_difference(read_mask(scratch / "m.png"), object) == 0);

  const auto error = [&](const cv::Mat& mask) {
    write_file(scratch / "m.png", encode_png(mask));
    return error_of([&] { read_mask(scratch / "m.png"); });
  };
  CHECK(error(blob_mask({40, 30})).empty());
  check_mentions(error(cv::Mat(object / 255).setTo(255, blob_mask({40, 30}) - object > 200)),
                 {"m.png", "labels or weights"});
  check_mentions(error(cv::Mat(30, 40, CV_8UC3, {255, 255, 255}).setTo(cv::Scalar(128, 0, 0), object)),
                 {"no black"});
}

TEST_CASE("a file appears whole or not at all, and names stay inside their folder") {
  const Scratch scratch;
  write_file(scratch / "a/b.txt", "old");
  AtomicFile(scratch / "a/b.txt").write("never committed");
  CHECK(read_file(scratch / "a/b.txt") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(scratch / "a"), {}) == 1);
  check_mentions(error_of([&] { write_file(scratch / "a", "x"); }), {"not a plain file"});
  for (const char* name : {"../x", "a/../../x", "/x", ""}) CHECK_FALSE(stays_inside(name));
  CHECK(stays_inside("a/../x"));
}

TEST_CASE("an alpha channel is the mask only if it cuts something out") {
  const Scratch scratch;
  const cv::Mat object = blob_mask({40, 30}) == 255;
  const auto read = [&](const cv::Mat& gray, const cv::Mat& alpha) {
    cv::Mat both;
    cv::merge(std::vector{gray, alpha}, both);
    write_with_libpng(scratch / "m.png", both, PNG_FORMAT_GA);
    return read_mask(scratch / "m.png");
  };
  cv::Mat1b even(object.size(), 255);
  CHECK(max_difference(read(even, object), object) == 0);
  even(0, 0) = 254;
  CHECK(max_difference(read(object, even), object) == 0);
  CHECK(max_difference(read(object, even / 2), object) == 0);
}

}  // namespace stimforge::test
