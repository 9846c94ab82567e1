#include "stimforge/io/mapped_file.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stimforge/core/error.hpp"

namespace stimforge {

std::shared_ptr<const char> map_file(const InputFile& file) {
  if (file.size() == 0) return nullptr;
  const int descriptor = ::open(file.path().c_str(), O_RDONLY | O_CLOEXEC);
  void* start = ::mmap(nullptr, file.size(), PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int code = errno;
  ::close(descriptor);
  if (start == MAP_FAILED) fail("cannot map it into memory: {}", std::generic_category().message(code));
  return {static_cast<const char*>(start),
          [start, size = file.size()](const char*) { ::munmap(start, size); }};
}

}  // namespace stimforge
