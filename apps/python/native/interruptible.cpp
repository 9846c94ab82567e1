#include "interruptible.hpp"

#include <atomic>
#include <chrono>
#include <future>

#include <nanobind/stl/string.h>

namespace stimforge::python {
namespace {

constexpr std::chrono::milliseconds signal_interval(20);

struct Cancelled {};

}  // namespace

void run_interruptibly(nb::handle advance, const std::function<void(const Progress&)>& work) {
  const nb::object warn = nb::module_::import_("logging").attr("getLogger")("stimforge").attr("warning");
  std::atomic<bool> cancelled = false;
  const Progress progress{[&](std::size_t done, std::size_t total) {
                            if (cancelled) throw Cancelled();
                            if (advance.is_none()) return;
                            const nb::gil_scoped_acquire gil;
                            advance(done, total);
                          },
                          [&](const std::string& message) {
                            const nb::gil_scoped_acquire gil;
                            warn(message);
                          }};

  // Python handles signals on its main thread alone, so that thread must be free to look for them.
  std::future<void> task = std::async(std::launch::async, [&] { work(progress); });
  const auto has_ended = [&] {
    const nb::gil_scoped_release released;
    return task.wait_for(signal_interval) == std::future_status::ready;
  };
  while (!has_ended()) {
    if (!cancelled && PyErr_CheckSignals() != 0) cancelled = true;
  }
  if (cancelled) throw nb::python_error();
  task.get();
}

}  // namespace stimforge::python
