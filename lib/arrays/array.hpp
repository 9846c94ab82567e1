#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace stimforge::analysis {

using Shape = std::vector<std::size_t>;
using Texts = std::vector<std::string>;

constexpr std::size_t max_array_values = 4'000'000'000;

/// Labels along one axis of an array, as text.
struct Coordinate {
  std::string name;
  std::size_t axis = 0;
  Texts values;
};

/// Numbers that are read where they lie, in a file mapped into memory.
template <typename Number>
struct Mapped {
  using value_type = Number;
  [[nodiscard]] const Number* data() const { return first.get(); }
  [[nodiscard]] std::size_t size() const { return count; }

  std::shared_ptr<const Number> first;
  std::size_t count = 0;
};

/// Numbers or text in row-major order. Numbers stay in a narrow type that holds them, since one array of
/// activations can fill the memory.
struct Array {
  /// What errors call it.
  std::string name;
  Shape shape;
  std::variant<std::vector<std::uint8_t>, std::vector<float>, std::vector<double>, Mapped<float>,
               Mapped<double>, Texts>
      values;
  /// The names of the axes, if the file has any.
  Texts dimensions;
  std::vector<Coordinate> coordinates;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::size_t rows() const { return shape.empty() ? 1 : shape[0]; }
  /// All further axes, flattened.
  [[nodiscard]] std::size_t columns() const { return size() / rows(); }
  [[nodiscard]] bool is_text() const { return std::holds_alternative<Texts>(values); }

  /// Fills `numbers` from this offset on. An array of text is an error.
  void read(std::size_t offset, std::span<double> numbers) const;
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] Texts texts() const;

  /// Or null.
  [[nodiscard]] const Coordinate* coordinate(std::string_view coordinate_name) const;
  /// The coordinate `stimulus_id`, or else `image_id`; or null.
  [[nodiscard]] const Coordinate* stimulus_ids() const;
};

/// The number of values. A shape that is empty or over the limit is refused before anything is allocated.
std::size_t checked_size(const Shape& shape);
/// "600 x 97"
std::string describe_shape(const Shape& shape);

/// Axis i of the result is axis order[i] of `array`.
Array with_axes(Array array, const Shape& order);
/// From MATLAB's and Fortran's order: the values were stored with the first axis changing fastest.
Array from_column_major(Array array);

}  // namespace stimforge::analysis
