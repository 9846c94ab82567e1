#include <algorithm>
#include <map>
#include <memory>

#include <matio.h>

#include "stimforge/arrays/formats.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge::analysis {
namespace {

using Owned = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// matio reports a damaged file only through its log, and goes on with what it has.
thread_local std::string complaint;

/// Newer releases of matio pass the message as const.
template <typename Letter>
void keep_complaint(int level, Letter* message) {
  if (level <= MATIO_LOG_LEVEL_WARNING && complaint.empty()) complaint = message;
}

void check_undamaged() {
  if (!complaint.empty()) fail("the MATLAB file is damaged: {}", complaint);
}

Shape shape_of(const matvar_t& variable) { return {variable.dims, variable.dims + variable.rank}; }

/// Of a structure that is not an array of structures.
std::map<std::string, matvar_t*> fields_of(matvar_t& variable) {
  std::map<std::string, matvar_t*> fields;
  if (variable.class_type != MAT_C_STRUCT || shape_of(variable) != Shape{1, 1}) return fields;
  for (unsigned index = 0; index < Mat_VarGetNumberOfFields(&variable); ++index) {
    if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, index, 0)) {
      fields[Mat_VarGetStructFieldnames(&variable)[index]] = field;
    }
  }
  return fields;
}

void list_variables(matvar_t& variable, const std::string& name, std::vector<Variable>& listed) {
  for (const auto& [field_name, field] : fields_of(variable)) {
    list_variables(*field, fmt::format("{}.{}", name, field_name), listed);
  }
  if (variable.class_type == MAT_C_STRUCT) return;
  const bool numeric = variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64;
  const auto long_sides =
      std::ranges::count_if(shape_of(variable), [](std::size_t side) { return side > 1; });
  listed.push_back({name, numeric && long_sides >= 2});
}

/// The rows of a character matrix, without their padding.
Texts text_rows(const matvar_t& variable) {
  const std::size_t rows = variable.dims[0];
  if (rows == 0 || variable.data == nullptr) return {""};
  Texts texts(rows);
  if (Mat_SizeOf(variable.data_type) == 1) {
    for (std::size_t i = 0; i < variable.nbytes; ++i)
      texts[i % rows] += static_cast<const char*>(variable.data)[i];
  } else {
    std::vector<std::u16string> wide(rows);
    for (std::size_t i = 0; i < variable.nbytes / 2; ++i)
      wide[i % rows] += static_cast<const char16_t*>(variable.data)[i];
    std::ranges::transform(wide, texts.begin(),
                           [](const std::u16string& text) { return Path(text).string(); });
  }
  for (std::string& text : texts) text = std::string(trim(text));
  return texts;
}

Texts cell_texts(matvar_t& variable, std::size_t count) {
  Texts texts;
  for (std::size_t index = 0; index < count; ++index) {
    const matvar_t* cell = Mat_VarGetCell(&variable, index);
    if (cell == nullptr || cell->class_type != MAT_C_CHAR)
      fail("a cell array can be read only if it holds text");
    texts.push_back(text_rows(*cell).front());
  }
  return texts;
}

Array to_array(matvar_t& variable) {
  Array array;
  if (variable.class_type == MAT_C_CHAR) {
    array.values = text_rows(variable);
    array.shape = {array.size()};
    return array;
  }
  array.shape = shape_of(variable);
  const std::size_t count = checked_size(array.shape);
  const void* data = variable.data;
  if (variable.isComplex != 0) fail("it holds complex numbers");
  if (data == nullptr || variable.nbytes < count * variable.data_size) fail("its values cannot be read");
  switch (variable.class_type) {
    case MAT_C_CELL:
      array.values = cell_texts(variable, count);
      break;
    case MAT_C_DOUBLE:
      store_numbers<double>(array, data, count);
      break;
    case MAT_C_SINGLE:
      store_numbers<float>(array, data, count);
      break;
    case MAT_C_INT8:
      store_numbers<std::int8_t>(array, data, count);
      break;
    case MAT_C_UINT8:
      store_numbers<std::uint8_t>(array, data, count);
      break;
    case MAT_C_INT16:
      store_numbers<std::int16_t>(array, data, count);
      break;
    case MAT_C_UINT16:
      store_numbers<std::uint16_t>(array, data, count);
      break;
    case MAT_C_INT32:
      store_numbers<std::int32_t>(array, data, count);
      break;
    case MAT_C_UINT32:
      store_numbers<std::uint32_t>(array, data, count);
      break;
    case MAT_C_INT64:
      store_numbers<std::int64_t>(array, data, count);
      break;
    case MAT_C_UINT64:
      store_numbers<std::uint64_t>(array, data, count);
      break;
    default:
      fail("it is sparse, a string array, a table or another object; save it with full() or cellstr()");
  }
  return from_column_major(std::move(array));
}

matvar_t& field_at(matvar_t* variable, const Texts& path) {
  for (std::size_t depth = 1; variable != nullptr && depth < path.size(); ++depth) {
    variable = fields_of(*variable)[path[depth]];
  }
  check_undamaged();
  if (variable == nullptr) fail("it cannot be read");
  return *variable;
}

}  // namespace

Array read_matlab(const Path& path, const std::string& variable) {
  complaint.clear();
  Mat_LogInitFunc("stimforge", keep_complaint);
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
  if (!file) fail("this is not a MATLAB file");

  std::vector<Variable> variables;
  std::map<std::string, Owned> outlines;
  while (Owned outline{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
    if (outline->name == nullptr) continue;
    const std::string name = outline->name;
    list_variables(*outline, name, variables);
    outlines.emplace(name, std::move(outline));
  }
  check_undamaged();

  return read_variable(variables, variable, [&](const std::string& name) {
    const Texts steps = split(name, '.');
    checked_size(shape_of(field_at(outlines.at(steps.front()).get(), steps)));
    const Owned whole(Mat_VarRead(file.get(), steps.front().c_str()), Mat_VarFree);
    return to_array(field_at(whole.get(), steps));
  });
}

}  // namespace stimforge::analysis
