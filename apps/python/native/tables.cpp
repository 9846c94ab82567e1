#include "tables.hpp"

#include <cmath>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "stimforge/stats/values.hpp"

namespace stimforge::python {
namespace {

using namespace analysis;

/// A file's name or cell need not be valid UTF-8.
nb::object text_object(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

bool is_whole(double number) { return std::abs(number) < 1e15 && number == std::round(number); }

nb::object value_of(const Field& field) {
  if (const auto* text = std::get_if<std::string>(&field.value)) return text_object(*text);
  if (const auto* truth = std::get_if<bool>(&field.value)) return nb::bool_(*truth);
  if (const auto* whole = std::get_if<std::uint64_t>(&field.value)) return nb::int_(*whole);
  const double number = std::get<double>(field.value);
  if (!std::isfinite(number)) return nb::none();
  return is_whole(number) ? nb::cast(std::llround(number)) : nb::cast(number);
}

nb::object column_of(const Sheet& sheet, std::size_t column) {
  const nb::module_ numpy = nb::module_::import_("numpy");
  Values numbers;
  numbers.reserve(sheet.rows());
  bool all_truths = true;
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    const auto field = sheet.cell(row, column);
    all_truths = all_truths && field && std::holds_alternative<bool>(field->value);
    const auto number = [&]<typename Value>(const Value& value) {
      if constexpr (std::is_arithmetic_v<Value>) numbers.push_back(static_cast<double>(value));
    };
    field ? std::visit(number, field->value) : numbers.push_back(undefined);
  }
  if (numbers.size() == sheet.rows()) {
    const nb::bytes bytes(numbers.data(), numbers.size() * sizeof(double));
    const char* type = all_truths ? "bool" : std::ranges::all_of(numbers, is_whole) ? "int64" : "float64";
    return numpy.attr("frombuffer")(bytes, "float64").attr("astype")(type);
  }
  nb::list texts;
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    const auto field = sheet.cell(row, column);
    texts.append(text_object(field ? field->exact() : ""));
  }
  return numpy.attr("array")(texts, "object");
}

ColumnNames column_names(const Options& options, const Texts& roles) {
  Texts assignments;
  options.read("columns", assignments);
  return parse_column_names(assignments, roles);
}

}  // namespace

TableSource to_table_source(nb::handle source) {
  if (!nb::isinstance<nb::tuple>(source)) return nb::cast<Path>(source);
  const auto [name, columns] =
      nb::cast<std::pair<std::string, std::vector<std::pair<std::string, Texts>>>>(source);
  return Table::from_columns(name, columns);
}

LabelOptions label_options(const Options& options) {
  LabelOptions labelling{.columns = column_names(options, label_roles())};
  options.read("factors", labelling.factors);
  options.read("independent", labelling.independent);
  return labelling;
}

TrialOptions trial_options(const Options& options) {
  TrialOptions reading{.columns = column_names(options, trial_roles())};
  options.read("stimulus_pattern", reading.stimulus_pattern);
  options.choose("missed", reading.missed, missed_names());
  options.read("exclude_conditions", reading.excluded_conditions);
  options.read("factors", reading.factors);
  options.read("where", reading.where);
  options.read("sheet", reading.sheet);
  Texts responses;
  options.read("responses", responses);
  reading.responses = parse_responses(responses);
  return reading;
}

nb::dict to_python(const Sheet& sheet) {
  nb::dict columns;
  for (std::size_t column = 0; column < sheet.header().size(); ++column)
    columns[text_object(sheet.header()[column])] = column_of(sheet, column);
  return columns;
}

nb::tuple to_python(const Results& results) {
  nb::dict summary;
  for (const Field& field : results.summary) summary[text_object(field.name)] = value_of(field);
  for (const auto& [name, sheet] : results.lists) {
    nb::list rows;
    for (std::size_t row = 0; row < sheet.rows(); ++row) {
      nb::dict fields;
      for (std::size_t column = 0; column < sheet.header().size(); ++column) {
        if (const auto field = sheet.cell(row, column)) fields[text_object(field->name)] = value_of(*field);
      }
      rows.append(fields);
    }
    if (sheet.rows() > 0) summary[text_object(name)] = rows;
  }
  nb::dict tables;
  for (const auto& [name, sheet] : results.tables) tables[text_object(name)] = to_python(sheet);
  return nb::make_tuple(summary, tables);
}

}  // namespace stimforge::python
