#pragma once

#include <string_view>

namespace stimforge {

/// A C library that is loaded on first use, since each one linked slows the start of every command. It is
/// never unloaded.
class SharedLibrary {
 public:
  /// `purpose` begins the error if it is missing, as in "reading TIFF".
  SharedLibrary(const char* file_name, std::string_view purpose);
  [[nodiscard]] void* find(const char* function) const;

 private:
  void* handle_;
};

}  // namespace stimforge

/// Declares the library's function `name` as a member of a class derived from SharedLibrary.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator.
#define STIMFORGE_LOADED(name) decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))
