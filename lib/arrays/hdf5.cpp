#include <algorithm>
#include <cmath>
#include <cstring>

#include "stimforge/arrays/formats.hpp"
#include "stimforge/arrays/hdf5_calls.hpp"
#include "stimforge/arrays/hdf5_file.hpp"
#include "stimforge/arrays/reshape.hpp"
#include "stimforge/core/error.hpp"

namespace stimforge::analysis {
namespace {

using namespace hdf5;

Texts read_strings(hid_t dataset, hid_t type, std::size_t count) {
  Texts texts;
  if (H5Tis_variable_str(type) > 0) {
    for (char* text : read_all<char*>(dataset, type, count)) {
      texts.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
    return texts;
  }
  const std::size_t width = H5Tget_size(type);
  const auto letters = read_all<char>(dataset, type, checked_size({count, width}));
  for (std::size_t i = 0; i < count; ++i)
    texts.emplace_back(&letters[i * width], strnlen(&letters[i * width], width));
  return texts;
}

double number_attribute(hid_t dataset, const char* name, double fallback) {
  if (!has_attribute(dataset, name)) return fallback;
  const Handle attribute(H5Aopen(dataset, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1)
    fail("its {} is not one number", name);
  double value = 0;
  checked(H5Aread(attribute, H5T_NATIVE_DOUBLE, &value));
  return value;
}

/// netCDF marks missing values with a number, and may store the rest packed.
template <typename Value>
std::vector<Value> unpacked(hid_t dataset, std::vector<Value> values) {
  const auto missing = static_cast<Value>(number_attribute(dataset, "_FillValue", NAN));
  const double scale = number_attribute(dataset, "scale_factor", 1);
  const double offset = number_attribute(dataset, "add_offset", 0);
  for (Value& value : values) value = value == missing ? NAN : value * scale + offset;
  return values;
}

bool is_number(H5T_class_t kind) { return kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM; }

Array read_dataset(hid_t dataset) {
  Array array;
  array.shape = shape_of(dataset);
  const std::size_t count = checked_size(array.shape);
  const Handle type(H5Dget_type(dataset));
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_STRING) {
    array.values = read_strings(dataset, type, count);
  } else if (!is_number(kind)) {
    fail("it holds neither numbers nor text");
  } else if (H5Tget_size(type) <= (kind == H5T_FLOAT ? 4 : 2)) {
    array.values = unpacked(dataset, read_all<float>(dataset, H5T_NATIVE_FLOAT, count));
  } else {
    array.values = unpacked(dataset, read_all<double>(dataset, H5T_NATIVE_DOUBLE, count));
  }
  return array;
}

/// A coordinate's values. Large whole numbers, such as hashes and times, keep every digit.
Texts read_labels(hid_t dataset) {
  const Array array = read_dataset(dataset);
  if (array.is_text()) return array.texts();
  const Handle type(H5Dget_type(dataset));
  const bool is_whole = H5Tget_class(type) == H5T_INTEGER && !has_attribute(dataset, "scale_factor") &&
                        !has_attribute(dataset, "add_offset");
  const auto labels = [&]<typename Whole>(const std::vector<Whole>& exact) {
    Texts texts;
    for (const double number : array.numbers()) {
      texts.push_back(is_whole && std::abs(number) >= first_inexact ? std::to_string(exact[texts.size()])
                                                                    : fmt::format("{}", number));
    }
    return texts;
  };
  if (!is_whole) return labels(std::vector<std::int64_t>());
  return H5Tget_sign(type) == H5T_SGN_NONE
             ? labels(read_all<std::uint64_t>(dataset, H5T_NATIVE_UINT64, array.size()))
             : labels(read_all<std::int64_t>(dataset, H5T_NATIVE_INT64, array.size()));
}

std::string name_of(hid_t object) {
  std::string name(checked(H5Iget_name(object, nullptr, 0)), '\0');
  H5Iget_name(object, name.data(), name.size() + 1);
  return name.substr(1);
}

/// The netCDF dimension of each axis; none in plain HDF5.
Texts dimensions_of(hid_t dataset) {
  if (has_attribute(dataset, "CLASS") && shape_of(dataset).size() == 1) return {name_of(dataset)};
  if (!has_attribute(dataset, "DIMENSION_LIST")) return {};
  const Handle attribute(H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT));
  const Handle type(H5Tvlen_create(H5T_STD_REF_OBJ));
  std::vector<hvl_t> lists(checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute)))));
  checked(H5Aread(attribute, type, lists.data()));
  std::vector<hobj_ref_t> scales;
  for (const hvl_t& list : lists) {
    if (list.len > 0) scales.push_back(*static_cast<hobj_ref_t*>(list.p));
    H5free_memory(list.p);
  }
  Texts names;
  if (scales.size() != shape_of(dataset).size()) return names;
  for (const hobj_ref_t& scale : scales) {
    names.push_back(name_of(Handle(H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, &scale))));
  }
  return names;
}

herr_t collect_name(hid_t /*group*/, const char* name, const H5L_info_t* link, void* names) {
  if (link->type == H5L_TYPE_HARD) static_cast<Texts*>(names)->emplace_back(name);
  return 0;
}

std::vector<Variable> list_variables(hid_t file) {
  Texts names;
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, collect_name, &names));

  std::vector<Variable> variables;
  std::string assembly;
  for (const std::string& name : names) {
    const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(object) != H5I_DATASET) continue;
    // A netCDF dimension without values is stored as an empty dataset.
    if (has_attribute(object, "CLASS") && H5Dget_storage_size(object) == 0) continue;
    variables.push_back({name, shape_of(object).size() >= 2});
    if (name == unnamed_assembly || has_attribute(object, "coordinates")) assembly = name;
  }
  for (Variable& variable : variables) variable.is_data |= variable.name == assembly;
  return variables;
}

Array read_with_coordinates(hid_t file, const std::string& name, const std::vector<Variable>& variables) {
  const Handle dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  Array array = read_dataset(dataset);
  array.dimensions = dimensions_of(dataset);
  if (array.dimensions.empty()) return array;

  for (const Variable& variable : variables) {
    const Handle other(H5Dopen2(file, variable.name.c_str(), H5P_DEFAULT));
    const Texts along = dimensions_of(other);
    if (variable.name == name || along.size() != 1) continue;
    const std::size_t axis = std::ranges::find(array.dimensions, along[0]) - array.dimensions.begin();
    if (axis == array.shape.size()) continue;
    if (shape_of(other)[0] != array.shape[axis])
      fail("the coordinate {} has the wrong length", variable.name);
    array.coordinates.push_back({variable.name, axis, read_labels(other)});
  }
  return in_assembly_order(std::move(array));
}

}  // namespace

struct Hdf5File::Open {
  explicit Open(const Path& path) : file(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)) {}
  [[nodiscard]] Handle object(const std::string& name) const {
    return Handle(H5Oopen(file, name.c_str(), H5P_DEFAULT));
  }

  Session session;
  Handle file;
};

Hdf5File::Hdf5File(const Path& path) : open_(std::make_unique<Open>(path)) {}

Hdf5File::~Hdf5File() = default;

bool Hdf5File::has(const std::string& object) const {
  return H5Oexists_by_name(open_->file, object.c_str(), H5P_DEFAULT) > 0;
}

bool Hdf5File::has_attribute(const std::string& object, const char* attribute) const {
  return H5Aexists_by_name(open_->file, object.c_str(), attribute, H5P_DEFAULT) > 0;
}

Texts Hdf5File::members(const std::string& group) const {
  Texts names;
  if (has(group))
    checked(H5Literate(open_->object(group), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect_name, &names));
  return names;
}

std::size_t Hdf5File::length(const std::string& object) const {
  if (!has(object)) return 0;
  const Handle dataset = open_->object(object);
  if (H5Iget_type(dataset) != H5I_DATASET) return 0;
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(dataset)));
  const Shape shape = shape_of(dataset);
  return shape.size() == 1 && (kind == H5T_STRING || is_number(kind)) ? shape[0] : 0;
}

Array Hdf5File::read(const std::string& dataset) const { return read_dataset(open_->object(dataset)); }

Texts Hdf5File::labels(const std::string& dataset) const { return read_labels(open_->object(dataset)); }

std::shared_ptr<void> hold_hdf5() { return std::make_shared<hdf5::Session>(); }

Array read_hdf5(const Path& path, const std::string& variable) {
  const Handle file(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  const std::vector<Variable> variables = list_variables(file);
  return read_variable(variables, variable.substr(variable.starts_with('/') ? 1 : 0),
                       [&](const std::string& name) { return read_with_coordinates(file, name, variables); });
}

}  // namespace stimforge::analysis
