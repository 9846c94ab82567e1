// The input is a zlib stream, given a right checksum so that the fuzzer gets past it.
#include <vector>

#include <zlib.h>

#include "fuzz/target.hpp"
#include "stimforge/io/codecs/png_chunks.hpp"

namespace stimforge::test {
namespace {

std::string chunk(std::string_view type, std::string_view data) {
  const auto big_endian = [](std::uint32_t value) {
    return std::string{static_cast<char>(value >> 24), static_cast<char>(value >> 16),
                       static_cast<char>(value >> 8), static_cast<char>(value)};
  };
  const std::string body = std::string(type).append(data);
  return big_endian(data.size()) + body +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

void fuzz(std::string_view input) {
  const cv::Size size(24, 20);
  const std::size_t cut = input.size() / 3;
  const std::string file = std::string(8, ' ') + chunk("IDAT", input.substr(0, cut)) +
                           chunk("IDAT", input.substr(cut)) + chunk("IEND", "");
  const cv::Mat samples = inflate_png_rows(list_png_chunks(file), size, 1);
  if (samples.empty()) return;
  // zlib must agree that these rows are in the stream.
  std::vector<Bytef> rows(size.area() + size.height);
  uLongf length = rows.size();
  require(uncompress(rows.data(), &length, reinterpret_cast<const Bytef*>(input.data()), input.size()) ==
          Z_OK);
  require(length == rows.size() && samples.data[0] == rows[1]);
}

}  // namespace stimforge::test
