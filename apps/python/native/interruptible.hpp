#pragma once

#include <functional>

#include "bindings.hpp"
#include "stimforge/core/progress.hpp"

namespace stimforge::python {

/// Runs long work without the GIL. Its notes go to the logger "stimforge", and its progress to `advance`, a
/// callable or None. After Ctrl-C, the work stops at its next report.
void run_interruptibly(nb::handle advance, const std::function<void(const Progress&)>& work);

}  // namespace stimforge::python
