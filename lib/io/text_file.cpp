#include <algorithm>
#include <array>

#include <simdjson.h>

#include "stimforge/core/error.hpp"
#include "stimforge/io/file_format.hpp"

namespace stimforge {
namespace {

/// The text ends at the first fault, with a byte that no text has.
std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes.starts_with("\xFE") ? 0 : 1;
  const auto unit_at = [&](std::size_t i) -> char32_t {
    if (i + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[i + high]) << 8 | static_cast<unsigned char>(bytes[i + 1 - high]);
  };
  std::string text;
  for (std::size_t i = 2; i < bytes.size(); i += 2) {
    char32_t code = unit_at(i);
    if (code >> 10 == 0x36 && unit_at(i + 2) >> 10 == 0x37)
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit_at(i += 2) & 0x3FF);
    if (code == 0 || (code >= 0xD800 && code < 0xE000)) return text + '\0';
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>(std::array{0, 0xC0, 0xE0, 0xF0}[more] | code >> (6 * more));
    for (int k = more - 1; k >= 0; --k) text += static_cast<char>(0x80 | (code >> (6 * k) & 0x3F));
  }
  return text;
}

bool is_text(std::string_view bytes) {
  return simdjson::validate_utf8(bytes) && bytes.find('\0') == std::string_view::npos;
}

/// No encoding of text begins with several of the first control characters.
bool is_binary(std::string_view bytes) {
  return std::ranges::count_if(bytes.substr(0, 512), [](char byte) { return byte > 0 && byte < '\t'; }) > 2;
}

std::size_t first_bad_line(std::string_view text) {
  for (std::size_t line = 1;; ++line) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos || !is_text(text.substr(0, end))) return line;
    text.remove_prefix(end + 1);
  }
}

}  // namespace

std::string read_text(const Path& path) {
  std::string text = read_file(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(text);
  if (!is_text(text)) {
    if (const auto format = describe_format(path, text)) fail("{}: this is {}", path.string(), *format);
    if (is_binary(text))
      fail("{}: this is a binary file of an unknown kind; export a table as CSV", path.string());
    // A file does not say which of Windows' code pages it is in, and a wrong guess would change names.
    fail("{}, line {}: this is not UTF-8 text; save it as UTF-8 (in a spreadsheet, 'CSV UTF-8')",
         path.string(), first_bad_line(text));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace stimforge
