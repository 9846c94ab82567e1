// Stands in for the files that need a library, when STIMFORGE_HEIF is off.
#include "stimforge/core/left_out.hpp"

#include "stimforge/io/codecs/stored_image.hpp"

namespace stimforge {

StoredImage decode_heif(std::string_view /*bytes*/, const StoredRequest& /*request*/) {
  fail_left_out("HEIC and AVIF photos", "STIMFORGE_HEIF");
}

}  // namespace stimforge
