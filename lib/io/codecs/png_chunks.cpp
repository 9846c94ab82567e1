#include "stimforge/io/codecs/png_chunks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "stimforge/io/byte_order.hpp"

namespace stimforge {
namespace {

bool is_intact(const PngChunk& chunk) {
  return crc32_gzip_refl(0, reinterpret_cast<const uchar*>(chunk.type.data()), 4 + chunk.data.size()) ==
         from_big_endian({chunk.data.end(), 4});
}

/// Whether the pixel chunks are intact and fill `rows` exactly, and nothing else would stop libpng.
bool inflate_chunks(const std::vector<PngChunk>& chunks, cv::Mat& rows) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_ZLIB;
  state->next_out = rows.data;
  state->avail_out = rows.total();
  auto chunk = std::ranges::find(chunks, "IDAT", &PngChunk::type);
  for (; chunk != chunks.end() && chunk->type == "IDAT"; ++chunk) {
    // ISA-L only reads its input.
    state->next_in = reinterpret_cast<uchar*>(const_cast<char*>(chunk->data.data()));
    state->avail_in = chunk->data.size();
    if (!is_intact(*chunk) || isal_inflate(state.get()) != ISAL_DECOMP_OK || state->avail_in > 0)
      return false;
  }
  chunk = std::find_if(chunk, chunks.end(), [](const PngChunk& later) { return later.type[0] < 'a'; });
  return state->block_state == ISAL_BLOCK_FINISH && state->avail_out == 0 && chunk != chunks.end() &&
         chunk->type == "IEND" && is_intact(*chunk);
}

int paeth(int left, int up, int corner) {
  const int to_left = std::abs(up - corner);
  const int to_up = std::abs(left - corner);
  const int to_corner = std::abs(left + up - 2 * corner);
  const int other = to_up <= to_corner ? up : corner;
  return to_left <= std::min(to_up, to_corner) ? left : other;
}

template <int channels, typename Predict>
void add_predictions(const uchar* in, const uchar* above, int width, uchar* __restrict out, Predict predict) {
  std::array<int, channels> left{};
  std::array<int, channels> corner{};
  for (int x = 0; x < width; x += channels) {
    for (int c = 0; c < channels; ++c) {
      out[x + c] = in[x + c] + predict(left[c], above[x + c], corner[c]);
      left[c] = out[x + c];
      corner[c] = above[x + c];
    }
  }
}

template <int channels>
cv::Mat unfiltered(const cv::Mat& rows) {
  const int width = rows.cols - 1;
  cv::Mat samples(rows.rows, width / channels, CV_8UC(channels));
  const std::vector<uchar> zeros(width);
  for (int y = 0; y < rows.rows; ++y) {
    const auto add = [&](auto predict) {
      add_predictions<channels>(rows.ptr(y) + 1, y == 0 ? zeros.data() : samples.ptr(y - 1), width,
                                samples.ptr(y), predict);
    };
    switch (*rows.ptr(y)) {
      case 0:
        add([](int, int, int) { return 0; });
        break;
      case 1:
        add([](int left, int, int) { return left; });
        break;
      case 2:
        add([](int, int up, int) { return up; });
        break;
      case 3:
        add([](int left, int up, int) { return (left + up) / 2; });
        break;
      case 4:
        add([](int left, int up, int corner) { return paeth(left, up, corner); });
        break;
      default:
        return {};
    }
  }
  return samples;
}

}  // namespace

std::vector<PngChunk> list_png_chunks(std::string_view bytes) {
  constexpr std::size_t signature = 8;
  constexpr std::size_t framing = 12;
  std::vector<PngChunk> chunks;
  bytes.remove_prefix(std::min(signature, bytes.size()));
  while (bytes.size() >= framing && (chunks.empty() || chunks.back().type != "IEND")) {
    const std::size_t length = from_big_endian(bytes.substr(0, 4));
    if (length > bytes.size() - framing) break;
    chunks.push_back({bytes.substr(4, 4), bytes.substr(8, length)});
    bytes.remove_prefix(framing + length);
  }
  return chunks;
}

cv::Mat inflate_png_rows(const std::vector<PngChunk>& chunks, cv::Size size, int channels) {
  cv::Mat rows(size.height, 1 + size.width * channels, CV_8UC1);
  if (!inflate_chunks(chunks, rows)) return {};
  constexpr std::array by_channels = {unfiltered<1>, unfiltered<2>, unfiltered<3>, unfiltered<4>};
  return by_channels.at(channels - 1)(rows);
}

}  // namespace stimforge
