#include "support/console.hpp"

#include <chrono>
#include <cstdio>

#include <fmt/core.h>

#include "stimforge/io/system/system.hpp"

namespace stimforge::cli {
namespace {

using Clock = std::chrono::steady_clock;

bool on_terminal() { return os::is_terminal(stderr); }

constexpr std::string_view erase_line = "\r\x1B[K";

class Bar {
 public:
  void operator()(std::size_t done, std::size_t total) {
    constexpr std::size_t width = 30;
    const auto now = Clock::now();
    if (done == 0) start_ = now;
    if (done >= total) return fmt::print(stderr, "{}", erase_line);
    if (done == 0 || now - shown_ < std::chrono::milliseconds(100)) return;
    shown_ = now;
    const auto left = std::chrono::ceil<std::chrono::seconds>((now - start_) / done * (total - done)).count();
    fmt::print(stderr, "{}[{:<{}}] {}/{}, {}:{:02} left", erase_line, std::string(width * done / total, '#'),
               width, done, total, left / 60, left % 60);
  }

 private:
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_;
};

}  // namespace

void say(const std::string& message) {
  // Not fmt::print, which would throw if the log is on a full disk too.
  const std::string line = fmt::format("{}{}\n", on_terminal() ? erase_line : "", message);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

Progress console_progress() {
  Progress progress;
  progress.note = say;
  if (on_terminal()) progress.advance = Bar();
  return progress;
}

}  // namespace stimforge::cli
