#include "stimforge/io/mapped_file.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/io/system/system.hpp"

namespace stimforge {

std::shared_ptr<const char> map_file(const InputFile& file) try {
  return file.size() == 0 ? nullptr : os::map(file.descriptor(), file.size());
} catch (const std::system_error& error) {
  fail("cannot map it into memory: {}", error.code().message());
}

}  // namespace stimforge
