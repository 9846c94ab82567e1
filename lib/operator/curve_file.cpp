#include "stimforge/operator/curve_file.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/io/table.hpp"
#include "stimforge/operator/curve.hpp"

namespace stimforge {

std::string listed_points(std::string_view text, const std::vector<std::string>& columns, const Path& base) {
  if (text.find_first_not_of("0123456789.,:+-eE") == std::string_view::npos) return std::string(text);
  const Table table = Table::read(base / text, columns);
  const std::size_t x = table.column(columns.at(0));
  const std::size_t y = table.column(columns.at(1));
  CurvePoints curve;
  for (std::size_t row = 0; row < table.rows(); ++row)
    curve.points.push_back({table.number(row, x), table.number(row, y)});
  if (curve.points.size() < 2) fail("{}: it needs at least two rows", table.name());
  return to_string(curve);
}

}  // namespace stimforge
