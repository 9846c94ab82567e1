#include <algorithm>
#include <iterator>

#include <boost/locale/utf.hpp>
#include <simdjson.h>

#include "stimforge/core/error.hpp"
#include "stimforge/io/byte_order.hpp"
#include "stimforge/io/file_format.hpp"

namespace stimforge {
namespace {

/// The text ends at the first fault, with a byte that no text has.
std::string from_utf16(std::string_view bytes) {
  using boost::locale::utf::utf_traits;
  const auto number = bytes.starts_with("\xFE") ? from_big_endian : from_little_endian;
  std::u16string units;
  for (std::size_t i = 2; i < bytes.size(); i += 2)
    units += static_cast<char16_t>(i + 1 < bytes.size() ? number(bytes.substr(i, 2)) : 0);
  std::string text;
  for (auto next = units.begin(); next != units.end();) {
    const auto code = utf_traits<char16_t>::decode(next, units.end());
    if (!boost::locale::utf::is_valid_codepoint(code)) return text + '\0';
    utf_traits<char>::encode(code, std::back_inserter(text));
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
