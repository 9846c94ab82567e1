#ifndef _WIN32

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "stimforge/io/system/system.hpp"

namespace stimforge::os {
namespace {

constexpr mode_t file_mode = 0666;

[[noreturn]] void fail_with_errno() { throw std::system_error(errno, std::generic_category()); }

/// Repeats a call that a signal interrupted.
template <typename Call>
auto checked(Call call) {
  for (;;) {
    if (const auto result = call(); result >= 0) return result;
    if (errno != EINTR) fail_with_errno();
  }
}

bool is_file_at(const path& name, int file) {
  struct stat named{};
  struct stat opened{};
  return ::stat(name.c_str(), &named) == 0 && ::fstat(file, &opened) == 0 && named.st_dev == opened.st_dev &&
         named.st_ino == opened.st_ino;
}

}  // namespace

int open(const path& file, Use use) {
  const int flags = use == Use::read ? O_RDONLY | O_NONBLOCK
                                     : O_WRONLY | O_CREAT | (use == Use::append ? O_APPEND : O_EXCL);
  return checked([&] { return ::open(file.c_str(), flags | O_CLOEXEC, file_mode); });
}

std::error_code close(int file) noexcept { return {::close(file) == 0 ? 0 : errno, std::generic_category()}; }

std::optional<std::uint64_t> plain_file_size(int file) {
  struct stat status{};
  if (::fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

std::size_t read_some(int file, std::uint64_t offset, std::span<char> bytes) {
  const std::size_t size = std::min(bytes.size(), largest_transfer);
  return checked([&] { return ::pread(file, bytes.data(), size, static_cast<off_t>(offset)); });
}

std::size_t write_some(int file, std::string_view bytes) {
  return checked([&] { return ::write(file, bytes.data(), std::min(bytes.size(), largest_transfer)); });
}

void replace(const path& from, const path& to) {
  checked([&] { return ::rename(from.c_str(), to.c_str()); });
}

std::shared_ptr<const char> map(int file, std::uint64_t size) {
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  if (start == MAP_FAILED) fail_with_errno();
  return {static_cast<const char*>(start), [start, size](const char*) { ::munmap(start, size); }};
}

void prefetch(const char* mapping, std::uint64_t size) noexcept {
  ::posix_madvise(const_cast<char*>(mapping), size, POSIX_MADV_WILLNEED);
}

std::optional<int> try_lock(const path& file) {
  for (;;) {
    // NFS shares only the locks of files that are open for writing.
    const int lock =
        checked([&] { return ::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, file_mode); });
    // Some network file systems have no locks; only a lock held by another run stops this one.
    const int code = ::flock(lock, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    // The last holder may have removed the file since it was opened.
    if (code != EWOULDBLOCK && code != EINTR && is_file_at(file, lock)) return lock;
    ::close(lock);
    if (code == EWOULDBLOCK) return std::nullopt;
  }
}

void unlock(const path& file, int lock) noexcept {
  ::unlink(file.c_str());
  ::close(lock);
}

void make_private_folder(const path& folder) {
  checked([&] { return ::mkdir(folder.c_str(), S_IRWXU); });
}

path final_name(const path& existing) { return std::filesystem::canonical(existing); }

bool is_link(const path& entry) noexcept {
  std::error_code absent;
  return std::filesystem::is_symlink(entry, absent);
}

std::uint64_t random_bits() {
  std::uint64_t bits = 0;
  checked([&] { return ::getentropy(&bits, sizeof(bits)); });
  return bits;
}

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

void start_program() { std::signal(SIGXFSZ, SIG_IGN); }

void end_program(int status) { std::exit(status); }  // NOLINT(concurrency-mt-unsafe)

}  // namespace stimforge::os

#endif
