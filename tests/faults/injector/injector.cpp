// Preloaded into the program. It counts the calls that change files, and brings about $FAULT before call
// number $FAULT_AT, so that a test can try each moment, and repeat it.
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

const char* setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
  return value == nullptr ? "" : value;
}

std::atomic<long> changes = 0;
/// A sanitizer makes its folder for reports before anything else may be called.
bool has_started = false;

/// Returns whether the disk is full.
bool count_change() {
  if (!has_started) return false;
  const std::string_view fault = setting("FAULT");
  const long moment = std::strtol(setting("FAULT_AT"), nullptr, 10);
  const long change = changes++;
  if (change == moment && fault == "kill") std::raise(SIGKILL);
  if (change == moment && fault == "ctrl-c") std::raise(SIGINT);
  if (change == moment && fault == "pause") {
    // Until the test has opened this pipe, and closed it again.
    char byte = 0;
    while (::read(::open(setting("FAULT_PIPE"), O_RDONLY | O_CLOEXEC), &byte, 1) > 0) {
    }
  }
  return change >= moment && fault == "full";
}

int no_space() {
  errno = ENOSPC;
  return -1;
}

template <typename Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

[[gnu::constructor]] void start() {
  has_started = true;
  // A test runner may ignore it, and a terminal does not.
  std::signal(SIGINT, SIG_DFL);
  // Without its capabilities, root obeys a folder's permissions as any user does.
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  if (std::string_view(setting("FAULT")) == "unprivileged") ::syscall(SYS_capset, &header, none.data());
}

[[gnu::destructor]] void end() {
  if (std::string_view(setting("FAULT")) == "count") ::dprintf(STDOUT_FILENO, "%ld", changes.load());
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" {

ssize_t write(int file, const void* bytes, size_t count) {
  struct stat status{};
  if (file > STDERR_FILENO && ::fstat(file, &status) == 0 && S_ISREG(status.st_mode) && count_change())
    return no_space();
  return real<decltype(write)>("write")(file, bytes, count);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return count_change() && ::access(path, F_OK) != 0 ? no_space() : ::mkdirat(AT_FDCWD, path, mode);
}

int rename(const char* from, const char* to) noexcept {
  count_change();
  return real<decltype(rename)>("rename")(from, to);
}

pid_t getpid() noexcept {
  const auto pretended = static_cast<pid_t>(std::strtol(setting("FAULT_PROCESS_ID"), nullptr, 10));
  return pretended != 0 ? pretended : real<decltype(getpid)>("getpid")();
}

int remove(const char* path) noexcept {
  count_change();
  return real<decltype(remove)>("remove")(path);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
