#include <map>

#include <lcms2.h>
#include <opencv2/imgproc.hpp>
#include <png.h>
#include <tiffio.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/codecs/png_chunks.hpp"
#include "stimforge/io/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

// Neither side is a multiple of a tile, a strip or a BMP row's four bytes.
const cv::Size size(37, 21);

cv::Mat joined(const cv::Mat& colors, const cv::Mat& alpha) {
  cv::Mat samples;
  cv::merge(std::vector{colors, alpha}, samples);
  return samples;
}

cv::Mat turned_left(const cv::Mat& image) {
  cv::Mat turned;
  cv::rotate(image, turned, cv::ROTATE_90_COUNTERCLOCKWISE);
  return turned;
}

/// sRGB with red and blue exchanged.
std::string swapping_profile() {
  const std::unique_ptr<void, decltype(&cmsCloseProfile)> profile(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const auto red = *static_cast<cmsCIEXYZ*>(cmsReadTag(profile.get(), cmsSigRedColorantTag));
  const auto blue = *static_cast<cmsCIEXYZ*>(cmsReadTag(profile.get(), cmsSigBlueColorantTag));
  cmsWriteTag(profile.get(), cmsSigRedColorantTag, &blue);
  cmsWriteTag(profile.get(), cmsSigBlueColorantTag, &red);
  std::string bytes(4096, '\0');
  cmsUInt32Number length = bytes.size();
  cmsSaveProfileToMem(profile.get(), bytes.data(), &length);
  return bytes.substr(0, length);
}

cv::Mat swapped(const cv::Mat& rgb) {
  cv::Mat bgr;
  cv::cvtColor(rgb, bgr, cv::COLOR_RGB2BGR);
  return bgr;
}

struct TiffOptions {
  const char* mode = "w";
  bool is_tiled = false;
  std::map<std::uint32_t, int> tags = {};
  std::optional<std::uint16_t> extra = {};
  std::string profile = {};
};

void write_page(TIFF* tiff, const cv::Mat& samples, TiffOptions options) {
  constexpr int block_side = 16;
  options.tags.insert(
      {{TIFFTAG_IMAGEWIDTH, samples.cols},
       {TIFFTAG_IMAGELENGTH, samples.rows},
       {TIFFTAG_BITSPERSAMPLE, 8 * samples.elemSize1()},
       {TIFFTAG_SAMPLESPERPIXEL, samples.channels()},
       {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
       {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
       {options.is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block_side},
       {TIFFTAG_PHOTOMETRIC, samples.channels() < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB}});
  if (options.is_tiled) options.tags[TIFFTAG_TILEWIDTH] = block_side;
  for (const auto& [tag, value] : options.tags) TIFFSetField(tiff, tag, value);
  if (options.extra) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &*options.extra);
  if (!options.profile.empty())
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, options.profile.size(), options.profile.data());
  if (options.tags[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE) {
    std::vector<std::uint16_t> ramp(256);
    for (int i = 0; i < 256; ++i) ramp[i] = 257 * i;
    TIFFSetField(tiff, TIFFTAG_COLORMAP, ramp.data(), ramp.data(), std::vector<std::uint16_t>(256).data());
  }
  std::vector planes = {samples};
  if (options.tags[TIFFTAG_PLANARCONFIG] == PLANARCONFIG_SEPARATE) cv::split(samples, planes);
  const cv::Size step(options.is_tiled ? block_side : samples.cols, block_side);
  std::uint32_t index = 0;
  for (const cv::Mat& plane : planes) {
    cv::Mat padded_plane;
    cv::copyMakeBorder(plane, padded_plane, 0, options.is_tiled ? block_side : 0, 0, block_side,
                       cv::BORDER_CONSTANT);
    for (int y = 0; y < samples.rows; y += step.height) {
      for (int x = 0; x < samples.cols; x += step.width) {
        const cv::Mat block =
            padded_plane(cv::Rect({x, y}, step) & cv::Rect({}, padded_plane.size())).clone();
        (options.is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, index++, block.data,
                                                                          block.step * block.rows);
      }
    }
  }
  TIFFWriteDirectory(tiff);
}

std::string as_tiff(const std::vector<cv::Mat>& pages, const TiffOptions& options = {}) {
  const Scratch scratch;
  TIFF* tiff = TIFFOpen((scratch / "a.tif").string().c_str(), options.mode);
  for (const cv::Mat& page : pages) write_page(tiff, page, options);
  TIFFClose(tiff);
  return read_file(scratch / "a.tif");
}

std::string as_webp(const cv::Mat& samples, const std::map<std::string, std::string>& chunks = {},
                    int frames = 1) {
  WebPData image{};
  std::uint8_t* encoded = nullptr;
  image.size = (samples.channels() == 4 ? WebPEncodeLosslessRGBA : WebPEncodeLosslessRGB)(
      samples.data, samples.cols, samples.rows, samples.step, &encoded);
  image.bytes = encoded;
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxNew(), WebPMuxDelete);
  if (frames == 1) WebPMuxSetImage(mux.get(), &image, 1);
  for (int i = 0; frames > 1 && i < frames; ++i) {
    const WebPMuxFrameInfo frame{image, 0, 0, 40, WEBP_CHUNK_ANMF, WEBP_MUX_DISPOSE_NONE, WEBP_MUX_BLEND, {}};
    const WebPMuxAnimParams animation{};
    WebPMuxPushFrame(mux.get(), &frame, 1);
    WebPMuxSetAnimationParams(mux.get(), &animation);
  }
  for (const auto& [name, bytes] : chunks) {
    const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
    WebPMuxSetChunk(mux.get(), name.c_str(), &data, 1);
  }
  WebPDataClear(&image);
  REQUIRE(WebPMuxAssemble(mux.get(), &image) == WEBP_MUX_OK);
  std::string file(image.bytes, image.bytes + image.size);
  WebPDataClear(&image);
  return file;
}

std::string words(std::initializer_list<std::int64_t> values) {
  std::string bytes;
  for (const std::int64_t value : values) {
    for (const int shift : {0, 8, 16, 24}) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

/// `rest` is the palette or the masks, which count as header up to `header_size`.
std::string as_bmp(cv::Size signed_size, int bits, int compression, const std::string& rest,
                   const std::string& data, int header_size = 40) {
  return "BM" +
         words({0, 0, 54 + std::ssize(rest), header_size, signed_size.width, signed_size.height,
                1 + (bits << 16), compression, 0, 0, 0, 0, 0}) +
         rest + data;
}

void check_reads_as(const std::string& file, const cv::Mat& expected, double tolerance = 0,
                    const cv::Mat& alpha = {}) {
  const Picture picture = decode_image(file);
  REQUIRE(picture.pixels.size() == expected.size());
  REQUIRE(picture.pixels.type() == expected.type());
  REQUIRE(picture.alpha.empty() == alpha.empty());
  if (!alpha.empty()) CHECK(max_difference(picture.alpha, alpha) == 0);
  CHECK(max_difference(picture.pixels, expected, alpha.empty() ? alpha : alpha >= 128) <= tolerance);
  const Scratch scratch;
  write_file(scratch / "file", file);
  CHECK(read_image_size(scratch / "file") == expected.size());
}

void check_refused(const std::string& file, std::string_view cause) {
  check_mentions(error_of([&] { decode_image(file); }), {cause});
}

}  // namespace

TEST_CASE(
    "a TIFF reads the same in strips or tiles, in planes or not, in 8 or 16 bits, and in either byte order") {
  for (int trial = 0; trial < 64; ++trial) {
    CAPTURE(trial);
    const auto has = [&](int bit) { return (trial >> bit & 1) == 1; };
    const cv::Mat image = textured_image(size, has(0) ? 3 : 1, trial);
    const cv::Mat alpha = has(1) ? blob_mask(size) : cv::Mat();
    cv::Mat samples = has(1) ? joined(image, alpha) : image.clone();
    if (has(2)) samples.convertTo(samples, CV_16U, 257, 40);
    TiffOptions options{has(3) ? "wb8" : "wl", has(4), {{TIFFTAG_PLANARCONFIG, has(5) ? 2 : 1}}};
    if (has(1)) options.extra = EXTRASAMPLE_UNASSALPHA;
    check_reads_as(as_tiff({samples}, options), image, 0, alpha);
  }
}

TEST_CASE("a TIFF's orientation, profile, inks, palette and premultiplied alpha are undone") {
  const cv::Mat rgb = textured_image(size, 3, 1);
  const cv::Mat gray = textured_image(size, 1, 2);
  const cv::Mat none = cv::Mat::zeros(size, CV_8UC1);
  check_reads_as(as_tiff({turned_left(rgb)}, {.tags = {{TIFFTAG_ORIENTATION, 6}}}), rgb);
  check_reads_as(as_tiff({swapped(rgb)}, {.profile = swapping_profile()}), rgb, 2);
  check_reads_as(as_tiff({~gray}, {.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}}), gray);
  check_reads_as(as_tiff({joined(~rgb, none)}, {.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}}}),
                 rgb);
  check_reads_as(as_tiff({turned_left(gray)},
                         {.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}, {TIFFTAG_ORIENTATION, 6}}}),
                 joined(joined(gray, gray), none));
  cv::Mat darkened;
  cv::cvtColor(joined(rgb, blob_mask(size)), darkened, cv::COLOR_RGBA2mRGBA);
  check_reads_as(as_tiff({darkened}, {.extra = EXTRASAMPLE_ASSOCALPHA}), rgb, 1, blob_mask(size));
  check_reads_as(as_tiff({joined(rgb, none)}, {.extra = EXTRASAMPLE_UNSPECIFIED}), rgb);
  check_reads_as(as_tiff({rgb, textured_image({8, 5}, 3, 0)}), rgb);
}

TEST_CASE("a TIFF that could mean several pictures, or is damaged, is an error") {
  const cv::Mat rgb = textured_image(size, 3, 1);
  check_refused(as_tiff({rgb, rgb}), "several pages");
  check_refused(as_tiff({to_float(rgb)}, {.tags = {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}}),
                "floating-point");
  check_refused(as_tiff({joined(rgb, blob_mask(size))}, {.extra = EXTRASAMPLE_UNSPECIFIED}), "transparency");
  check_refused(as_tiff({rgb}, {.tags = {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CIELAB}}}), "save it as RGB");
  check_refused(as_tiff({rgb}).substr(0, 900), "ends early");
  check_refused(as_tiff({rgb}).replace(100, 50, 50, '\xFF'), "damaged");
  const cv::Mat whole_blocks = textured_image({32, 32}, 1, 0);
  const std::string jpeg = as_tiff({whole_blocks}, {.tags = {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}}});
  CHECK(mean_difference(decode_image(jpeg).pixels, whole_blocks) < 10);
  check_refused(std::string(jpeg).replace(80, 2, "\xFF\xD9"), "damaged");
}

TEST_CASE("a WebP file keeps its alpha, orientation and profile, and an animation is an error") {
  using namespace std::string_literals;
  const cv::Mat rgb = textured_image(size, 3, 1);
  check_reads_as(as_webp(rgb), rgb);
  check_reads_as(as_webp(joined(rgb, blob_mask(size))), rgb, 0, blob_mask(size));
  const std::string exif = "II*\0"s + words({8}) + "\1\0"s + words({0x30112, 1, 6, 0});
  for (const std::string& block : {exif, "Exif\0\0"s + exif})
    check_reads_as(as_webp(turned_left(rgb), {{"EXIF", block}}), rgb);
  check_reads_as(as_webp(swapped(rgb), {{"ICCP", swapping_profile()}}), rgb, 2);
  check_refused(as_webp(rgb, {}, 2), "animation");
  check_refused(as_webp(rgb).substr(0, 300), "ends early");
}

TEST_CASE("a BMP reads the same from the top or the bottom, with a palette, runs or bit fields") {
  using namespace std::string_literals;
  const cv::Mat red_blue = (cv::Mat_<cv::Vec3b>(2, 1) << cv::Vec3b(255, 0, 0), cv::Vec3b(0, 0, 255));
  const std::string palette = words({0xFF0000, 0xFF});
  check_reads_as(as_bmp({1, 2}, 24, 0, "", words({0xFF, 0xFF0000})), red_blue);
  check_reads_as(as_bmp({1, -2}, 24, 0, "", palette), red_blue);
  check_reads_as(as_bmp({1, -2}, 32, 0, "", palette), red_blue);
  check_reads_as(as_bmp({1, -2}, 16, 0, "", words({0x7C00, 0x1F})), red_blue);
  check_reads_as(as_bmp({1, -2}, 16, 3, words({0xF800, 0x7E0, 0x1F}), words({0xF800, 0x1F})), red_blue);
  for (const int bits : {1, 4, 8})
    check_reads_as(as_bmp({1, 2}, bits, 0, palette, words({256 >> bits, 0})), red_blue);
  check_reads_as("BM" + words({0, 0, 32, 12, 0x20001, 0x80001}) + "\0\0\xFF\xFF\0\0"s + words({1, 0}),
                 red_blue);
  check_reads_as(
      as_bmp({1, -2}, 32, 3, words({0xFF00, 0xFF0000, 0xFF000000, 0xFF}), words({0xFFFF, 0xFF000080}), 56),
      red_blue, 0, (cv::Mat_<uchar>(2, 1) << 255, 128));

  const std::string grays = words({0, 0x101010, 0x202020});
  const cv::Mat gray = (cv::Mat_<uchar>(2, 5) << 0, 0, 0, 32, 32, 16, 16, 32, 16, 32);
  check_reads_as(as_bmp({5, 2}, 8, 1, grays, "\2\1\0\3\2\1\2\0\0\0\0\2\3\0\2\2\0\1"s), gray);
  check_reads_as(as_bmp({5, 2}, 4, 2, grays, "\1\x10\4\x12\0\0\0\5\0\2\x20\0\0\1"s), gray);

  check_refused(as_bmp({1, 2}, 24, 0, "", words({0})), "ends early");
  check_refused(as_bmp({5, 2}, 8, 1, grays, "\2\1"), "ends early");
  check_refused(as_bmp({1, 1}, 8, 0, grays, words({3})), "not in the palette");
  check_refused(as_bmp({1, 2}, 32, 0, "", words({0, 0xFF000000})), "transparency");
  check_refused(as_bmp({60'000, INT32_MIN}, 24, 0, "", ""), "over the limit");
}

TEST_CASE("the quick PNG path reads every filter and channel count as libpng wrote it") {
  for (int trial = 0; trial < 20; ++trial) {
    CAPTURE(trial);
    const cv::Mat image = textured_image(size, trial % 4 < 2 ? 1 : 3, trial);
    const cv::Mat samples = trial % 2 == 0 ? image : joined(image, blob_mask(size));
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(
        png, &file,
        [](png_structp writer, png_bytep data, std::size_t count) {
          static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + count);
        },
        nullptr);
    png_set_compression_buffer_size(png, 100);
    png_set_filter(png, 0, PNG_FILTER_NONE << trial / 4);
    png_set_IHDR(png, info, size.width, size.height, 8, (image.channels() - 1) | trial % 2 * 4, 0, 0, 0);
    png_write_info(png, info);
    for (int y = 0; y < size.height; ++y) png_write_row(png, samples.ptr(y));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);

    const cv::Mat quick = inflate_png_rows(list_png_chunks(file), size, samples.channels());
    REQUIRE_FALSE(quick.empty());
    CHECK(cv::norm(quick, samples, cv::NORM_INF) == 0);
    CHECK(inflate_png_rows(list_png_chunks(file), size + cv::Size(0, 1), samples.channels()).empty());
    file[file.size() / 2] ^= 1;
    check_refused(file, "PNG");
  }
}

TEST_CASE("a mask may be in any lossless format, and is turned upright like its photo") {
  const Scratch scratch;
  const cv::Mat object = blob_mask(size) == 255;
  cv::Mat labels;
  turned_left(object).convertTo(labels, CV_16U, 1.0 / 255);
  write_file(scratch / "m", as_tiff({labels}, {.tags = {{TIFFTAG_ORIENTATION, 6}}}));
  CHECK(max_difference(read_mask(scratch / "m"), object) == 0);
  write_file(scratch / "m",
             as_tiff({blob_mask({32, 32})}, {.tags = {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}}}));
  check_mentions(error_of([&] { read_mask(scratch / "m"); }), {"lossless"});
}

}  // namespace stimforge::test
