#pragma once

#include <array>
#include <cstddef>
#include <memory>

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
    std::size_t bytes;
    void operator()(void* block) const;
  };
  std::unique_ptr<void, Release> block_{nullptr, Release{0}};
  ComplexLanes* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace stimforge

// A loop over independent lanes. Kept as a loop, it becomes whole vectors of whatever width the processor
// has.
#if defined(__clang__)
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared.
#define STIMFORGE_EACH_LANE(lane) for (int lane = 0; (lane) < ::stimforge::lanes; ++(lane))
#else
#define STIMFORGE_EACH_LANE(lane) \
  _Pragma("GCC ivdep") _Pragma("GCC unroll 4") for (int lane = 0; (lane) < ::stimforge::lanes; ++(lane))
#endif
