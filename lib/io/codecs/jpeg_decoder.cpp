#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

// clang-format off: jerror.h needs jpeglib.h first.
#include <jpeglib.h>
#include <jerror.h>
// clang-format on
#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {
namespace {

// libjpeg keeps all it allocates in its own pools, so an exception may pass through it.
[[noreturn]] void throw_error(j_common_ptr decoder) {
  if (decoder->err->msg_code == JWRN_JPEG_EOF) fail("the JPEG file ends early");
  std::array<char, JMSG_LENGTH_MAX> message{};
  decoder->err->format_message(decoder, message.data());
  fail("damaged JPEG file: {}", message.data());
}

// libjpeg only warns of missing or garbled pixel data, and paints it gray.
void check_warning(j_common_ptr decoder, int level) {
  const int code = decoder->err->msg_code;
  const bool in_metadata = reinterpret_cast<j_decompress_ptr>(decoder)->input_scan_number == 0 ||
                           code == JWRN_BOGUS_ICC || code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && (code == JWRN_JPEG_EOF || !in_metadata)) throw_error(decoder);
}

// Each scan takes a pass over the photo, and a small file can hold a hundred thousand.
void check_scans(j_common_ptr decoder) {
  constexpr int most_scans = 500;
  if (reinterpret_cast<j_decompress_ptr>(decoder)->input_scan_number > most_scans)
    fail("the JPEG file is over the limit of {} scans", most_scans);
}

std::string_view find_exif(const jpeg_decompress_struct& decoder) {
  for (const auto* marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (marker->marker == JPEG_APP0 + 1 && data.starts_with("Exif")) return data;
  }
  return {};
}

ColorProfile find_profile(jpeg_decompress_struct& decoder) {
  JOCTET* icc = nullptr;
  unsigned int size = 0;
  if (jpeg_read_icc_profile(&decoder, &icc, &size) == FALSE) return {};
  const std::unique_ptr<JOCTET, decltype(&std::free)> owner(icc, std::free);
  return {{reinterpret_cast<const char*>(icc), size}, decoder.num_components};
}

}  // namespace

StoredImage decode_jpeg(std::string_view bytes, const StoredRequest& request) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct decoder{};
  decoder.err = jpeg_std_error(&errors);
  errors.error_exit = throw_error;
  errors.emit_message = check_warning;
  jpeg_create_decompress(&decoder);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &decoder, jpeg_destroy_decompress);
  jpeg_progress_mgr progress{};
  progress.progress_monitor = check_scans;
  decoder.progress = &progress;
  jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  for (const int marker : {JPEG_APP0 + 1, JPEG_APP0 + 2}) jpeg_save_markers(&decoder, marker, 0xFFFF);
  jpeg_read_header(&decoder, TRUE);

  StoredImage stored;
  stored.set_size(decoder.image_width, decoder.image_height);
  stored.is_lossy = true;
  if (const std::string_view exif = find_exif(decoder); !exif.empty()) stored.set_exif(exif);
  if (request.header_only) return stored;
  if (request.preview) {
    decoder.scale_denom = 4;
  } else {
    stored.profile = find_profile(decoder);
  }
  if (request.gray && decoder.jpeg_color_space == JCS_YCbCr && !stored.profile.changes_pixels()) {
    decoder.out_color_space = JCS_GRAYSCALE;
  }

  jpeg_start_decompress(&decoder);
  stored.pixels.create(decoder.output_height, decoder.output_width, CV_8UC(decoder.output_components));
  while (decoder.output_scanline < decoder.output_height) {
    JSAMPROW row = stored.pixels.ptr(static_cast<int>(decoder.output_scanline));
    jpeg_read_scanlines(&decoder, &row, 1);
  }
  // A flipped bit often shows only as data left over at the end.
  jpeg_finish_decompress(&decoder);
  if (stored.pixels.channels() == 4 && decoder.saw_Adobe_marker == FALSE) stored.pixels = ~stored.pixels;
  return stored;
}

}  // namespace stimforge
