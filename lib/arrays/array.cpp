#include "stimforge/arrays/array.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/ranges.h>

#include "stimforge/arrays/formats.hpp"
#include "stimforge/core/error.hpp"

namespace stimforge::analysis {
namespace {

template <typename Value>
std::vector<Value> permuted(std::span<const Value> values, const Shape& shape, const Shape& strides) {
  std::vector<Value> result;
  result.reserve(values.size());
  Shape index(shape.size());
  for (std::size_t offset = 0; result.size() < values.size();) {
    result.push_back(values[offset]);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      offset += strides[axis];
      if (++index[axis] < shape[axis]) break;
      offset -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return result;
}

}  // namespace

std::size_t Array::size() const {
  return std::visit([](const auto& stored) { return stored.size(); }, values);
}

void Array::read(std::size_t offset, std::span<double> numbers) const {
  std::visit(
      [&]<typename Stored>(const Stored& stored) {
        if constexpr (std::is_arithmetic_v<typename Stored::value_type>) {
          std::copy_n(stored.data() + offset, numbers.size(), numbers.begin());
        } else {
          fail("{}: it holds text, not numbers", name);
        }
      },
      values);
}

std::vector<double> Array::numbers() const {
  std::vector<double> all(size());
  read(0, all);
  return all;
}

Texts Array::texts() const {
  if (is_text()) return std::get<Texts>(values);
  Texts all;
  for (const double number : numbers()) {
    if (std::abs(number) >= first_inexact)
      fail("{}{}ids and labels as large as {} cannot be told apart as numbers; store them as text", name,
           name.empty() ? "" : ": ", number);
    all.push_back(fmt::format("{}", number));
  }
  return all;
}

const Coordinate* Array::coordinate(std::string_view coordinate_name) const {
  const auto found = std::ranges::find(coordinates, coordinate_name, &Coordinate::name);
  return found == coordinates.end() ? nullptr : &*found;
}

const Coordinate* Array::stimulus_ids() const {
  for (const std::string& id_name : id_names) {
    if (const Coordinate* ids = coordinate(id_name)) return ids;
  }
  return nullptr;
}

std::size_t checked_size(const Shape& shape) {
  const double size = std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies());
  if (size == 0) fail("the array of {} is empty", describe_shape(shape));
  if (size > max_array_values) {
    fail("the array of {} is over the limit of {} values", describe_shape(shape), max_array_values);
  }
  return size;
}

std::string describe_shape(const Shape& shape) { return fmt::format("{}", fmt::join(shape, " x ")); }

Array with_axes(Array array, const Shape& order) {
  if (std::ranges::is_sorted(order)) return array;
  Shape shape;
  Shape strides;
  Texts dimensions;
  for (const std::size_t axis : order) {
    shape.push_back(array.shape[axis]);
    strides.push_back(std::accumulate(array.shape.begin() + axis + 1, array.shape.end(), std::size_t{1},
                                      std::multiplies()));
    if (!array.dimensions.empty()) dimensions.push_back(array.dimensions[axis]);
  }
  std::visit(
      [&](const auto& stored) {
        array.values = permuted(std::span(stored.data(), stored.size()), shape, strides);
      },
      array.values);
  for (Coordinate& coordinate : array.coordinates) {
    coordinate.axis = std::ranges::find(order, coordinate.axis) - order.begin();
  }
  array.shape = std::move(shape);
  array.dimensions = std::move(dimensions);
  return array;
}

Array from_column_major(Array array) {
  std::ranges::reverse(array.shape);
  Shape order(array.shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  return with_axes(std::move(array), order);
}

}  // namespace stimforge::analysis
