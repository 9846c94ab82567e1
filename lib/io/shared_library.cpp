#include "stimforge/io/shared_library.hpp"

#include <dlfcn.h>

#include "stimforge/core/error.hpp"

namespace stimforge {

SharedLibrary::SharedLibrary(const char* file_name, std::string_view purpose)
    : handle_(::dlopen(file_name, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail<FatalError>("{} needs {}, which is missing", purpose, file_name);
}

void* SharedLibrary::find(const char* function) const {
  void* address = ::dlsym(handle_, function);
  if (address == nullptr) fail<FatalError>("the library that should have {} is too old", function);
  return address;
}

}  // namespace stimforge
