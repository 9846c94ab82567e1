#pragma once

#include <functional>
#include <memory>

#include "stimforge/arrays/array.hpp"
#include "stimforge/io/file.hpp"

// What read_array is made of. Errors thrown here leave it to name the file.

namespace stimforge::analysis {

/// The names that stimulus ids go by, the preferred one first.
inline const Texts id_names = {"stimulus_id", "image_id"};
/// From here on, a double cannot tell whole numbers apart.
constexpr double first_inexact = 0x1p53;

/// What xarray calls an array that has no name.
constexpr const char* unnamed_assembly = "__xarray_dataarray_variable__";

/// To be kept while a MATLAB or HDF5 file is read.
std::shared_ptr<void> hold_hdf5();

Array read_npy(const InputFile& file);
Array read_matlab(const Path& path, const std::string& variable);
Array read_hdf5(const Path& path, const std::string& variable);
Array read_netcdf3(const InputFile& file, const std::string& variable);

struct Variable {
  std::string name;
  /// Whether it could be meant when no name is given.
  bool is_data = false;
};

/// Reads the variable that was asked for, or else the only one that holds data, with any stimulus ids beside
/// it. Their number is left to check.
Array read_variable(const std::vector<Variable>& variables, const std::string& wanted,
                    const std::function<Array(const std::string& name)>& read);

/// Copies `count` numbers into the narrowest of an array's types that holds them.
template <typename Stored>
void store_numbers(Array& array, const void* bytes, std::size_t count) {
  using Wide = std::conditional_t<sizeof(Stored) <= 2 || std::is_same_v<Stored, float>, float, double>;
  using Kept = std::conditional_t<std::is_same_v<Stored, std::uint8_t>, std::uint8_t, Wide>;
  const auto* first = static_cast<const Stored*>(bytes);
  array.values = std::vector<Kept>(first, first + count);
}

}  // namespace stimforge::analysis
