#include "stimforge/io/file.hpp"

#include <algorithm>
#include <utility>

#include "stimforge/core/error.hpp"
#include "stimforge/io/system/failure.hpp"
#include "stimforge/io/system/system.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_extension = ".stimforge-partial";

/// Random, since processes on machines that share a folder can have the same id.
Path temporary_beside(const Path& path) {
  return path.parent_path() / fmt::format(".{:016x}{}", os::random_bits(), temporary_extension);
}

int create_with_folder(const Path& path) {
  try {
    return os::open(path, os::Use::create_new);
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
  }
  make_folder(path.parent_path());
  return os::open(path, os::Use::create_new);
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) bytes.remove_prefix(os::write_some(descriptor, bytes));
}

/// For a file that was only read, or that is given up.
void let_go(int descriptor) noexcept {
  [[maybe_unused]] const std::error_code ignored = os::close(descriptor);
}

void finish(int descriptor) {
  if (const std::error_code code = os::close(descriptor)) throw std::system_error(code);
}

}  // namespace

InputFile::InputFile(Path path)
    : path_(std::move(path)),
      descriptor_(while_reading(path_, [&] { return os::open(path_, os::Use::read); })) {
  const auto size = os::plain_file_size(descriptor_);
  if (!size) {
    let_go(descriptor_);
    fail("{}: cannot read: it is {}", path_.string(),
         fs::is_directory(path_) ? "a folder" : "not a plain file");
  }
  size_ = *size;
}

InputFile::~InputFile() { let_go(descriptor_); }

void InputFile::read(std::uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const std::size_t count = while_reading(path_, [&] { return os::read_some(descriptor_, offset, bytes); });
    if (count == 0) fail("{}: the file ends early", path_.string());
    offset += count;
    bytes = bytes.subspan(count);
  }
}

std::string read_file(const Path& path) {
  const InputFile file(path);
  std::string bytes(file.size(), '\0');
  file.read(0, bytes);
  return bytes;
}

AtomicFile::AtomicFile(Path path)
    : path_(std::move(path)),
      temporary_(temporary_beside(path_)),
      descriptor_(while_writing(path_, [&] { return create_with_folder(temporary_); })) {}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) let_go(descriptor_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void AtomicFile::write(std::string_view bytes) {
  while_writing(path_, [&] { write_all(descriptor_, bytes); });
}

void AtomicFile::commit() {
  // Renaming over a device such as /dev/null would replace it.
  std::error_code absent;
  if (const fs::file_status status = fs::status(path_, absent);
      fs::exists(status) && !fs::is_regular_file(status))
    fail("{}: cannot write: it exists and is not a plain file", path_.string());
  while_writing(path_, [&] {
    finish(std::exchange(descriptor_, -1));
    os::replace(temporary_, path_);
  });
  temporary_.clear();
}

bool AtomicFile::is_leftover(const Path& path) { return path.extension() == temporary_extension; }

void write_file(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void append_file(const Path& path, std::string_view bytes) {
  while_writing(path, [&] {
    const int descriptor = os::open(path, os::Use::append);
    try {
      write_all(descriptor, bytes);
    } catch (const std::system_error&) {
      let_go(descriptor);
      throw;
    }
    finish(descriptor);
  });
}

void make_folder(const Path& folder) {
  std::error_code code;
  fs::create_directories(folder, code);
  if (code) fail_to_write(folder, code, "make this folder");
}

std::string with_forward_slashes(std::string name) {
  std::ranges::replace(name, '\\', '/');
  return name;
}

bool stays_inside(const Path& relative) {
  const Path normal = relative.lexically_normal();
  return !normal.empty() && !normal.has_root_path() && *normal.begin() != "..";
}

Path path_within(const Path& folder, const Path& relative) {
  if (!stays_inside(relative)) fail("'{}' is not a path inside {}", relative.string(), folder.string());
  return folder / relative.lexically_normal();
}

}  // namespace stimforge
