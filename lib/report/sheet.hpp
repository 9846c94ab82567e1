#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

namespace stimforge::analysis {

/// A named value. An undefined number is an empty cell in CSV, and null in JSON.
struct Field {
  Field(std::string field_name, std::string text) : name(std::move(field_name)), value(std::move(text)) {}
  /// A double cannot hold every seed.
  template <typename Number,
            typename Kept = std::conditional_t<
                std::is_same_v<Number, bool> || std::is_same_v<Number, std::uint64_t>, Number, double>>
    requires std::is_arithmetic_v<Number>
  Field(std::string field_name, Number number)
      : name(std::move(field_name)), value(static_cast<Kept>(number)) {}

  /// A double has 12 significant digits.
  [[nodiscard]] std::string exact() const;
  /// For reading.
  [[nodiscard]] std::string rounded() const;

  std::string name;
  std::variant<double, std::uint64_t, bool, std::string> value;
};
using Fields = std::vector<Field>;

Fields operator+(Fields first, const Fields& second);

/// A table of results. Its columns are the names that its rows use, in order of first use.
class Sheet {
 public:
  void add(const Fields& row);
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// Nothing where a row does not use a column.
  [[nodiscard]] std::optional<Field> cell(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::string csv() const;

 private:
  /// A sheet may have millions of numbers, so those that a column begins with are kept bare.
  struct Column {
    std::vector<double> numbers;
    std::vector<std::optional<decltype(Field::value)>> rest;
  };

  std::vector<std::string> header_;
  std::vector<Column> columns_;
  std::size_t rows_ = 0;
};

/// By the name of each one's file, without the ending.
using Sheets = std::map<std::string, Sheet>;

/// The numbers of an analysis by name, as its files hold them and as Python returns them.
struct Results {
  Fields summary;
  Sheets tables = {};
  /// Short tables that are part of the summary.
  std::vector<std::pair<std::string, Sheet>> lists = {};
};

/// A JSON object. Each sheet becomes a list of objects, under its name.
std::string to_json(const Fields& fields, const std::vector<std::pair<std::string, Sheet>>& lists = {});

/// Three or so significant digits, a true minus sign, and "undefined" where there is no value.
std::string readable(double value);
/// "p = 0.03" or "p < 0.001"
std::string readable_p(double p);

}  // namespace stimforge::analysis
