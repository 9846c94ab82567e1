#pragma once

#include <functional>

namespace stimforge {

/// Calls `work` for 0..count-1 on the threads that are free. While it waits, the caller takes up no other
/// task, so it may hold a lock.
void for_each_row(int count, const std::function<void(int row)>& work);

}  // namespace stimforge
