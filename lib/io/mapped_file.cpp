#include "stimforge/io/mapped_file.hpp"

#include <cerrno>
#include <system_error>

#include <sys/mman.h>

#include "stimforge/core/error.hpp"

namespace stimforge {

std::shared_ptr<const char> map_file(const InputFile& file) {
  if (file.size() == 0) return nullptr;
  void* start = ::mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (start == MAP_FAILED) fail("cannot map it into memory: {}", std::generic_category().message(errno));
  return {static_cast<const char*>(start),
          [start, size = file.size()](const char*) { ::munmap(start, size); }};
}

}  // namespace stimforge
