#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <vector>

#include <opencv2/imgproc.hpp>
#include <tiffio.h>

#include "stimforge/core/limits.hpp"
#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {
namespace {

/// A TIFF file in memory, open at one of its pages.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options, check_warning, this);
    tiff_.reset(TIFFClientOpenExt(
        "file", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t file) -> toff_t { return of(file).bytes_.size(); }, nullptr,
        nullptr, options));
    TIFFOpenOptionsFree(options);
    check(tiff_ != nullptr);
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  template <typename Value = std::uint16_t>
  [[nodiscard]] Value field(std::uint32_t tag) const {
    Value value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  void check(bool succeeded) const {
    if (succeeded && !has_bad_pixels_) return;
    if (ends_early_) fail("the TIFF file ends early");
    fail("damaged or unsupported TIFF file: {}", complaint_.data());
  }

 private:
  static TiffFile& of(void* file) { return *static_cast<TiffFile*>(file); }

  static tmsize_t read(thandle_t handle, void* out, tmsize_t wanted) {
    TiffFile& file = of(handle);
    const std::size_t count =
        file.bytes_.copy(static_cast<char*>(out), wanted, std::min(file.position_, file.bytes_.size()));
    file.ends_early_ |= std::cmp_less(count, wanted);
    file.position_ += count;
    return static_cast<tmsize_t>(count);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int origin) {
    TiffFile& file = of(handle);
    if (origin != SEEK_CUR) file.position_ = origin == SEEK_END ? file.bytes_.size() : 0;
    return file.position_ += offset;
  }

  static int keep_error(TIFF* /*tiff*/, void* file, const char* /*module*/, const char* format,
                        va_list arguments) {
    std::ignore = std::vsnprintf(of(file).complaint_.data(), of(file).complaint_.size(), format, arguments);
    return 1;
  }

  // These codecs only warn of missing or garbled pixels.
  static int check_warning(TIFF* tiff, void* file, const char* module, const char* format,
                           va_list arguments) {
    const std::string_view codec = module == nullptr ? "" : module;
    if (codec != "JPEGLib" && !codec.starts_with("Fax")) return 1;
    of(file).has_bad_pixels_ = true;
    return keep_error(tiff, file, module, format, arguments);
  }

  std::string_view bytes_;
  std::size_t position_ = 0;
  bool ends_early_ = false;
  bool has_bad_pixels_ = false;
  std::array<char, 256> complaint_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// Later pages that are smaller are thumbnails, or the levels of a pyramid.
void check_single_page(const TiffFile& file) {
  constexpr int most_thumbnails = 64;
  if (TIFFLastDirectory(file.get()) != 0) return;
  const auto width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  for (int page = 1; TIFFReadDirectory(file.get()) != 0; ++page) {
    if (file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH) >= width || page > most_thumbnails)
      fail("it has several pages; save the one you mean as a file of its own");
  }
  file.check(TIFFSetDirectory(file.get(), 0) != 0);
}

ExtraChannel extra_channel(const TiffFile& file, int colors) {
  const int samples = file.field(TIFFTAG_SAMPLESPERPIXEL);
  if (samples == colors) return ExtraChannel::none;
  if (samples != colors + 1) fail("it has {} channels; save it as gray or RGB", samples);
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  if (count == 0 || kinds[0] == EXTRASAMPLE_UNSPECIFIED) return ExtraChannel::unnamed;
  return kinds[0] == EXTRASAMPLE_ASSOCALPHA ? ExtraChannel::premultiplied_alpha : ExtraChannel::alpha;
}

/// Of a tile or a strip.
cv::Size block_size(const TiffFile& file, cv::Size size) {
  const bool is_tiled = TIFFIsTiled(file.get()) != 0;
  const std::uint32_t width = is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : size.width;
  const std::uint32_t height =
      is_tiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
               : std::min<std::uint32_t>(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height);
  with_context("its tiles", [&] { check_image_size(width, height); });
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// 8-bit or 16-bit samples as they are stored. libtiff's own conversion would multiply them by alpha, and
/// leave no inks for a colour profile.
cv::Mat read_samples(const TiffFile& file, cv::Size size, cv::Size block_size) {
  const int samples = file.field(TIFFTAG_SAMPLESPERPIXEL);
  std::vector<cv::Mat> planes(file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? samples : 1);
  const int type = CV_MAKETYPE(file.field(TIFFTAG_BITSPERSAMPLE) == 8 ? CV_8U : CV_16U,
                               samples / static_cast<int>(planes.size()));
  const auto read = TIFFIsTiled(file.get()) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  const cv::Mat block(block_size, type);
  std::uint32_t index = 0;
  for (cv::Mat& plane : planes) {
    plane.create(size, type);
    for (int y = 0; y < size.height; y += block.rows) {
      for (int x = 0; x < size.width; x += block.cols) {
        const cv::Rect area = cv::Rect({x, y}, block_size) & cv::Rect({}, size);
        const auto bytes = static_cast<tmsize_t>(block.step * area.height);
        file.check(read(file.get(), index++, block.data, bytes) == bytes);
        block(area - area.tl()).copyTo(plane(area));
      }
    }
  }
  if (planes.size() > 1) cv::merge(std::vector(planes), planes[0]);
  return planes[0];
}

/// Palettes, YCbCr, and grays of under 8 bits.
cv::Mat read_converted(const TiffFile& file, cv::Size size, bool is_gray) {
  cv::Mat rgba = cv::Mat::zeros(size, CV_8UC4);
  // Asking for the file's own orientation leaves the pixels as they are stored.
  file.check(TIFFReadRGBAImageOriented(file.get(), size.width, size.height, rgba.ptr<std::uint32_t>(),
                                       file.field(TIFFTAG_ORIENTATION), 1) != 0);
  cv::Mat pixels;
  cv::cvtColor(rgba, pixels, is_gray ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGBA2RGB);
  return pixels;
}

int count_colors(int photometric) {
  if (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR) return 3;
  if (photometric == PHOTOMETRIC_SEPARATED) return 4;
  if (photometric > PHOTOMETRIC_PALETTE) fail("its colours are neither gray, RGB nor CMYK; save it as RGB");
  return 1;
}

}  // namespace

StoredImage decode_tiff(std::string_view bytes, const StoredRequest& request) {
  const TiffFile file(bytes);
  check_single_page(file);
  StoredImage stored;
  stored.set_size(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                  file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH));
  stored.orientation = std::clamp<int>(file.field(TIFFTAG_ORIENTATION), 1, 8);
  if (request.header_only) return stored;

  const int bits = file.field(TIFFTAG_BITSPERSAMPLE);
  const int format = file.field(TIFFTAG_SAMPLEFORMAT);
  if (bits > 16 || (format != SAMPLEFORMAT_UINT && format != SAMPLEFORMAT_VOID)) {
    fail(
        "its values are signed, floating-point or over 16 bits, so white is unknown; save it with 8 or 16 "
        "bits");
  }
  const int compression = file.field(TIFFTAG_COMPRESSION);
  stored.is_lossy = compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG;
  const int photometric = file.field(TIFFTAG_PHOTOMETRIC);
  const ExtraChannel extra = extra_channel(file, count_colors(photometric));
  const cv::Size block = block_size(file, stored.full_size);
  if ((bits == 8 || bits == 16) && photometric != PHOTOMETRIC_PALETTE && photometric != PHOTOMETRIC_YCBCR) {
    stored.set_samples(read_samples(file, stored.full_size, block), extra, request);
    if (photometric == PHOTOMETRIC_MINISWHITE || photometric == PHOTOMETRIC_SEPARATED)
      stored.pixels = ~stored.pixels;
  } else {
    if (extra != ExtraChannel::none) fail("transparency is read only with 8-bit or 16-bit gray, RGB or CMYK");
    stored.pixels = read_converted(file, stored.full_size, photometric <= PHOTOMETRIC_MINISBLACK);
  }

  std::uint32_t size = 0;
  const char* icc = nullptr;
  TIFFGetField(file.get(), TIFFTAG_ICCPROFILE, &size, &icc);
  stored.profile = ColorProfile({icc, size}, stored.pixels.channels());
  return stored;
}

}  // namespace stimforge
