#include <libheif/heif.h>
#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

/// From RGB or RGBA, with a colour space that may be null.
std::string heif_of(const cv::Mat& samples, heif_compression_format format,
                    const heif_color_profile_nclx* space = nullptr) {
  const auto require = [](const heif_error& error) {
    REQUIRE_MESSAGE(error.code == heif_error_Ok, error.message);
  };
  require(heif_init(nullptr));
  heif_context* file = heif_context_alloc();
  heif_image* image = nullptr;
  require(heif_image_create(
      samples.cols, samples.rows, heif_colorspace_RGB,
      samples.channels() == 4 ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, &image));
  require(heif_image_add_plane(image, heif_channel_interleaved, samples.cols, samples.rows, 8));
  int stride = 0;
  std::uint8_t* plane = heif_image_get_plane(image, heif_channel_interleaved, &stride);
  samples.copyTo(cv::Mat(samples.size(), samples.type(), plane, stride));
  if (space != nullptr) require(heif_image_set_nclx_color_profile(image, space));
  heif_encoder* encoder = nullptr;
  require(heif_context_get_encoder_for_format(file, format, &encoder));
  require(heif_encoder_set_lossy_quality(encoder, 95));
  heif_encoding_options* options = heif_encoding_options_alloc();
  options->macOS_compatibility_workaround_no_nclx_profile = 0;
  require(heif_context_encode_image(file, image, encoder, options, nullptr));
  const Scratch scratch;
  require(heif_context_write_to_file(file, (scratch / "image").string().c_str()));
  heif_encoding_options_free(options);
  heif_encoder_release(encoder);
  heif_image_release(image);
  heif_context_free(file);
  return read_file(scratch / "image");
}

}  // namespace

TEST_CASE("HEIC and AVIF files, with transparency and a wide gamut") {
  cv::Mat colors;
  cv::resize(textured_image({4, 3}, 3, 1), colors, {96, 64}, 0, 0, cv::INTER_CUBIC);
  cv::Mat samples;
  cv::merge(std::vector{colors, blob_mask(colors.size())}, samples);
  for (const heif_compression_format format : {heif_compression_HEVC, heif_compression_AV1}) {
    CAPTURE(format);
    const std::string bytes = heif_of(samples, format);
    const Picture picture = decode_image(bytes);
    CHECK(mean_difference(picture.pixels, colors) < 2);
    CHECK(mean_difference(picture.alpha, blob_mask(colors.size())) < 2);
    CHECK_FALSE(error_of([&] { decode_image(bytes.substr(0, bytes.size() / 2)); }).empty());
  }

  const std::unique_ptr<heif_color_profile_nclx, decltype(&heif_nclx_color_profile_free)> space(
      heif_nclx_color_profile_alloc(), heif_nclx_color_profile_free);
  space->color_primaries = heif_color_primaries_SMPTE_EG_432_1;
  space->transfer_characteristics = heif_transfer_characteristic_IEC_61966_2_1;
  const cv::Mat patch(64, 64, CV_8UC3, cv::Scalar(200, 100, 50));
  // What that colour of Display P3 is in sRGB.
  CHECK(cv::norm(cv::mean(decode_image(heif_of(patch, heif_compression_AV1, space.get())).pixels),
                 cv::Scalar(215, 93, 31), cv::NORM_INF) <= 3);
  space->transfer_characteristics = heif_transfer_characteristic_ITU_R_BT_2100_0_PQ;
  check_mentions(error_of([&] { decode_image(heif_of(patch, heif_compression_AV1, space.get())); }),
                 {"high dynamic range"});
}

}  // namespace stimforge::test
