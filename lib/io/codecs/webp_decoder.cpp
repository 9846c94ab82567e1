#include <memory>

#include <webp/decode.h>
#include <webp/demux.h>

#include "stimforge/core/error.hpp"
#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {

StoredImage decode_webp(std::string_view bytes, const StoredRequest& request) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemuxPartial(&data, &state),
                                                                        WebPDemuxDelete);
  if (state != WEBP_DEMUX_DONE && state != WEBP_DEMUX_PARSE_ERROR) fail("the WebP file ends early");
  WebPBitstreamFeatures features{};
  if (!chunks || WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK)
    fail("damaged WebP file");
  if (features.has_animation != 0) fail("it is an animation; save the frame you mean as a file of its own");
  const auto chunk = [&](const char* name) {
    WebPChunkIterator found{};
    WebPDemuxGetChunk(chunks.get(), name, 1, &found);
    return std::string_view(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
  };

  StoredImage stored;
  stored.set_size(features.width, features.height);
  if (const std::string_view exif = chunk("EXIF"); !exif.empty()) stored.set_exif(exif);
  if (request.header_only) return stored;
  constexpr int lossless = 2;
  stored.is_lossy = features.format != lossless;
  const bool has_alpha = features.has_alpha != 0;
  const cv::Mat samples(stored.full_size, has_alpha ? CV_8UC4 : CV_8UC3);
  const auto decode = has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto;
  if (decode(data.bytes, data.size, samples.data, samples.step * samples.rows,
             static_cast<int>(samples.step)) == nullptr)
    fail("damaged WebP file");
  stored.set_samples(samples, has_alpha ? ExtraChannel::alpha : ExtraChannel::none, request);
  stored.profile = ColorProfile(chunk("ICCP"), 3);
  return stored;
}

}  // namespace stimforge
