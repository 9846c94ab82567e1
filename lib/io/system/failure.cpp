#include "stimforge/io/system/failure.hpp"

#include "stimforge/core/error.hpp"

namespace stimforge {
namespace {

using std::errc;

std::string reason(std::error_code code) {
  if (code == errc::text_file_busy) return "another program has it open; close it there";
  if (code == errc::illegal_byte_sequence) return "this system does not allow such a name; choose another";
  if (code == errc::filename_too_long) return "File name too long; use a shorter name or folder";
  return code.message();
}

}  // namespace

void fail_to_read(const Path& path, std::error_code code) {
  fail("{}: cannot read: {}", path.string(), reason(code));
}

void fail_to_write(const Path& path, std::error_code code, std::string_view action) {
  const std::string message = fmt::format("{}: cannot {}: {}", path.string(), action, reason(code));
  if (code == errc::filename_too_long || code == errc::illegal_byte_sequence ||
      code == errc::invalid_argument)
    throw Error(message);
  throw FatalError(message);
}

}  // namespace stimforge
