#include "values.hpp"

#include "stimforge/core/error.hpp"

namespace stimforge::python {
namespace {

template <typename Value>
bool take_values(const ArrayIn& from, analysis::Array& to) {
  if (from.dtype() != nb::dtype<Value>()) return false;
  const auto* first = static_cast<const Value*>(from.data());
  to.values = std::vector<Value>(first, first + from.size());
  return true;
}

}  // namespace

analysis::Array to_array(const ArrayIn& array, const std::string& name, const analysis::Texts& ids) {
  analysis::Array result{name, {array.shape_ptr(), array.shape_ptr() + array.ndim()}, {}, {}, {}};
  with_context(name, [&] { analysis::checked_size(result.shape); });
  if (!ids.empty()) {
    if (ids.size() != result.rows())
      fail("{} has {} rows, but the imageset has {} stimuli", name, result.rows(), ids.size());
    result.coordinates.push_back({"stimulus_id", 0, ids});
  }
  if (!take_values<std::uint8_t>(array, result) && !take_values<float>(array, result) &&
      !take_values<double>(array, result))
    fail("{} must hold uint8, float32 or float64", name);
  return result;
}

}  // namespace stimforge::python
