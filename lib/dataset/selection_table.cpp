#include "stimforge/dataset/selection_table.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/io/table.hpp"

namespace stimforge {
namespace {

constexpr const char* replaced = "replaced";

std::string donor_column(DonorKind kind) {
  return (kind == DonorKind::incongruent ? "" : donor_kind_names()[static_cast<int>(kind)] + '_') +
         "donor_image_id";
}

/// These kinds have columns only in a selection that uses them.
std::set<DonorKind> kinds_by_category(const std::vector<Source>& sources) {
  std::set<DonorKind> kinds;
  for (const Source& source : sources) {
    for (const auto& [kind, donors] : source.donors) {
      if (is_by_category(kind)) kinds.insert(kind);
    }
  }
  return kinds;
}

SelectionRow::Veto read_veto(const std::string& cell, const std::string& where) {
  const std::string word = lower_case(cell);
  if (word == replaced) return SelectionRow::Veto::replaced;
  if (word.empty() || word == "n" || parse_truth(word) == false) return SelectionRow::Veto::none;
  if (word == "x" || word == "y" || word == "veto" || parse_truth(word) == true)
    return SelectionRow::Veto::asked;
  fail("{}: the veto column holds '{}'; write yes to veto the source, or leave it empty", where, cell);
}

std::string donor_ids(const Source& source, DonorKind kind) {
  std::vector<std::string> ids;
  if (source.donors.contains(kind)) {
    for (const Donor& donor : source.donors.at(kind)) ids.push_back(donor.id);
  }
  return join(ids, "|");
}

/// The cells that decide which stimuli are made.
std::vector<std::string> deciding_cells(const Source& source, const std::set<DonorKind>& more_donors) {
  std::vector<std::string> cells = {source.id,
                                    source.vetoed ? replaced : "",
                                    source.category,
                                    source.photo().id,
                                    source.instance().id,
                                    donor_ids(source, DonorKind::incongruent),
                                    donor_ids(source, DonorKind::congruent),
                                    source.mesh,
                                    source.condition};
  for (const DonorKind kind : more_donors) cells.push_back(donor_ids(source, kind));
  return cells;
}

}  // namespace

std::vector<SelectionRow> read_selection(const Path& path) {
  const Table table = Table::read(path, {"annotation_id", "image_id", "category", "veto"});
  const std::size_t annotation_column = table.column("annotation_id");
  const auto reader = [&](std::string_view name) {
    // pandas turns the whole numbers of a column with gaps into floats. A category may really be named 1.0.
    const bool holds_numbers = name.ends_with("_id") || name == "veto";
    return [&table, holds_numbers, column = table.find_column(name)](std::size_t row) {
      const std::string_view cell = column ? table.cell(row, *column) : "";
      return std::string(holds_numbers ? without_decimals(cell) : cell);
    };
  };
  const auto veto = reader("veto");
  const auto category = reader("category");
  const auto condition = reader("condition");
  const auto image_id = reader("image_id");
  std::map<DonorKind, decltype(reader(""))> donors;
  for (std::size_t index = 0; index < donor_kind_names().size(); ++index) {
    const auto kind = static_cast<DonorKind>(index);
    donors.emplace(kind, reader(donor_column(kind)));
  }
  const auto mesh = reader("mesh");
  const auto source_id = reader("source_id");
  const auto selected_with = reader("selected_with");
  if (table.find_column("selected_with") && !table.find_column("veto")) {
    fail("{}: its 'veto' column has been renamed or removed, so vetoes would be missed", table.name());
  }

  std::vector<SelectionRow> rows;
  rows.reserve(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    rows.push_back({table.where(row),
                    read_veto(veto(row), table.where(row)),
                    category(row),
                    condition(row),
                    image_id(row),
                    std::string(without_decimals(table.cell(row, annotation_column))),
                    {},
                    mesh(row),
                    source_id(row),
                    selected_with(row)});
    for (const auto& [kind, ids] : donors) rows.back().donors[kind] = split(ids(row), '|');
  }
  if (rows.empty()) fail("{}: it lists no sources", path.string());
  return rows;
}

std::string selection_csv(const std::vector<Source>& sources, const FrameOptions& frame,
                          const std::string& selected_with) {
  const std::set<DonorKind> more_donors = kinds_by_category(sources);
  std::vector<std::string> header = {"source_id",
                                     "veto",
                                     "category",
                                     "image_id",
                                     "annotation_id",
                                     donor_column(DonorKind::incongruent),
                                     donor_column(DonorKind::congruent),
                                     "mesh",
                                     "condition"};
  for (const DonorKind kind : more_donors) header.push_back(donor_column(kind));
  header.insert(header.end(), {"file_name", "size_deg", "x", "y", "flags", "selected_with"});
  std::string text = csv_line(header);
  for (const Source& source : sources) {
    const cv::Rect2d& box = source.box;
    const auto measure = [&](double value) { return box.empty() ? "" : fmt::format("{:.3f}", value); };
    std::set<std::string> flags = source.flags;
    for (const auto& [kind, donors] : source.donors) {
      for (const Donor& donor : donors) flags.insert(donor.flags.begin(), donor.flags.end());
    }
    std::vector<std::string> cells = deciding_cells(source, more_donors);
    cells.insert(
        cells.end(),
        {source.photo().file_name, measure(std::max(box.width, box.height) / frame.scale().pixels_per_degree),
         measure((box.x + box.width / 2) / frame.size.width),
         measure((box.y + box.height / 2) / frame.size.height), join_flags(flags), selected_with});
    text += csv_line(cells);
  }
  return text;
}

std::string selection_digest(const std::vector<Source>& sources) {
  const std::set<DonorKind> more_donors = kinds_by_category(sources);
  std::string text;
  for (const Source& source : sources) {
    if (!source.vetoed) text += csv_line(deciding_cells(source, more_donors));
  }
  return sha256(text);
}

std::string join_flags(const std::set<std::string>& flags) { return join({flags.begin(), flags.end()}, " "); }

}  // namespace stimforge
