#include <optional>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <opencv2/core/utility.hpp>
#include <tbb/global_control.h>

#include "bindings.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/huge_pages.hpp"
#include "stimforge/core/version.hpp"

namespace stimforge::python {
namespace {

void set_threads(std::optional<int> count) {
  if (count && *count < 1) fail<UsageError>("the number of threads must be at least 1, not {}", *count);
  // Never destroyed, since TBB may be gone by the time that Python exits.
  static auto& limit = *new std::optional<tbb::global_control>;
  limit.reset();
  if (count) limit.emplace(tbb::global_control::max_allowed_parallelism, *count);
  cv::setNumThreads(count.value_or(-1));
}

/// glibc hands freed images back to the kernel, and faulting them in again costs more than most operators. It
/// stops once the process has freed one large block, unless the user has set its thresholds.
void keep_freed_memory() {
  constexpr std::size_t largest_counted = std::size_t{31} << 20;
  cv::fastFree(cv::fastMalloc(largest_counted));
}

void bind_module(nb::module_& module) {
  keep_freed_memory();
  use_huge_pages_for_images();
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);
  const nb::exception<UsageError> usage_error(module, "UsageError", error);
  error.attr("__doc__") = "Bad data or a failed run. The message names the cause.";
  usage_error.attr("__doc__") = "A request that is wrong whatever the data, such as an unknown operator.";

  module.def("version", version);
  module.def("set_threads", set_threads, nb::arg("count").none(),
             "Limits the threads that stimforge itself uses in this process. None is one per core.");
  bind_chains(module);
  bind_files(module);
  bind_imagesets(module);
  bind_analysis(module);
  bind_metrics(module);
}

}  // namespace
}  // namespace stimforge::python

NB_MODULE(_native, module) { stimforge::python::bind_module(module); }
