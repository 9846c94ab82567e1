#include "stimforge/render/rows.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace stimforge {

void for_each_row(int count, const std::function<void(int row)>& work) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work); });
}

}  // namespace stimforge
