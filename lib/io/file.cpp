#include "stimforge/io/file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stimforge/core/error.hpp"

namespace stimforge {
namespace {

constexpr std::string_view temporary_extension = ".stimforge-partial";
constexpr mode_t file_mode = 0666;

[[noreturn]] void fail_to_read(const Path& path) {
  fail("{}: cannot read: {}", path.string(), std::generic_category().message(errno));
}

/// Unless this one name is at fault, the next file would fail too: the disk is full, or the folder read-only.
[[noreturn]] void fail_to(std::string_view action, const Path& path, int code = errno) {
  const std::string message =
      fmt::format("{}: cannot {}: {}", path.string(), action, std::generic_category().message(code));
  if (code == ENAMETOOLONG || code == EILSEQ || code == EINVAL) throw Error(message);
  throw FatalError(message);
}

/// Random, since processes on machines that share a folder can have the same id.
Path temporary_beside(const Path& path) {
  std::uint64_t token = 0;
  if (::getentropy(&token, sizeof(token)) != 0) fail_to("write", path);
  return path.parent_path() / fmt::format(".{:016x}{}", token, temporary_extension);
}

/// Returns the error number, or 0.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(written);
  }
  return 0;
}

}  // namespace

InputFile::InputFile(Path path)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail_to_read(path_);
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    fail("{}: cannot read: it is {}", path_.string(),
         S_ISDIR(status.st_mode) ? "a folder" : "not a plain file");
  }
  size_ = status.st_size;
}

InputFile::~InputFile() { ::close(descriptor_); }

void InputFile::read(std::uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count == 0) fail("{}: the file ends early", path_.string());
    if (count < 0 && errno != EINTR) fail_to_read(path_);
    if (count < 0) continue;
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

AtomicFile::AtomicFile(Path path) : path_(std::move(path)), temporary_(temporary_beside(path_)) {
  const auto create = [&] {
    return ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file_mode);
  };
  descriptor_ = create();
  if (descriptor_ < 0 && errno == ENOENT) {
    make_folder(path_.parent_path());
    descriptor_ = create();
  }
  if (descriptor_ < 0) fail_to("write", path_);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  if (const int code = write_all(descriptor_, bytes)) fail_to("write", path_, code);
}

void AtomicFile::commit() {
  // Renaming over a device such as /dev/null would replace it.
  struct stat status{};
  if (::stat(path_.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    fail("{}: cannot write: it exists and is not a plain file", path_.string());
  }
  if (::close(std::exchange(descriptor_, -1)) != 0 || ::rename(temporary_.c_str(), path_.c_str()) != 0) {
    fail_to("write", path_);
  }
  temporary_.clear();
}

bool AtomicFile::is_leftover(const Path& path) { return path.extension() == temporary_extension; }

void write_file(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

void append_file(const Path& path, std::string_view bytes) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, file_mode);
  if (descriptor < 0) fail_to("write", path);
  const int code = write_all(descriptor, bytes);
  if (::close(descriptor) != 0 || code != 0) fail_to("write", path, code != 0 ? code : errno);
}

void make_folder(const Path& folder) {
  std::error_code code;
  std::filesystem::create_directories(folder, code);
  if (code) fail_to("make this folder", folder, code.value());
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
