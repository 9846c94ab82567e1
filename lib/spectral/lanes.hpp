#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "stimforge/core/simd.hpp"

namespace stimforge {

/// Neighbouring rows or columns that go through the same arithmetic together, one per SIMD lane.
constexpr int lanes = 16;

using Lanes = std::array<float, lanes>;

struct alignas(64) ComplexLanes {
  Lanes re;
  Lanes im;
};

/// Memory that is not cleared, and is reused when a smaller size is asked for.
class LaneBuffer {
 public:
  ComplexLanes* reserve(std::size_t count);
  [[nodiscard]] ComplexLanes* data() const { return data_; }

 private:
  struct Release {
    void operator()(void* block) const;
  };
  std::unique_ptr<void, Release> block_;
  ComplexLanes* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace stimforge

// STIMFORGE_EACH_LANE is a loop over independent lanes. Kept as a loop, it becomes whole vectors of whatever
// width the processor has. STIMFORGE_EACH_SUM is one that adds to local sums, which should stay in registers.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define STIMFORGE_LANE_LOOP(lane) for (int lane = 0; lane < ::stimforge::lanes; ++lane)
// NOLINTEND(bugprone-macro-parentheses)
#ifdef __clang__
#define STIMFORGE_EACH_LANE(lane) \
  _Pragma("clang loop vectorize(assume_safety) unroll(disable)") STIMFORGE_LANE_LOOP(lane)
#define STIMFORGE_EACH_SUM(lane) _Pragma("clang loop vectorize_width(16)") STIMFORGE_EACH_LANE(lane)
#else
#define STIMFORGE_EACH_LANE(lane) _Pragma("GCC ivdep") _Pragma("GCC unroll 4") STIMFORGE_LANE_LOOP(lane)
#define STIMFORGE_EACH_SUM(lane) STIMFORGE_EACH_LANE(lane)
#endif
