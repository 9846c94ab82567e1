#pragma once

#include "stimforge/imageset/store/manifest.hpp"

namespace stimforge::test {

inline ManifestRow manifest_row(const Table& table, std::size_t row) {
  ManifestRow cells;
  for (std::size_t column = 0; column < table.header().size(); ++column)
    cells[table.header()[column]] = table.cell(row, column);
  return cells;
}

}  // namespace stimforge::test
