#pragma once

#include <algorithm>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "imageset/rows.hpp"
#include "support/checks.hpp"
#include "support/toy_study.hpp"

namespace stimforge::test {

using Names = std::vector<std::string>;
using Rows = std::vector<ManifestRow>;

inline Outcome run_export(const Path& set, const std::string& format, const Path& out, Names flags = {}) {
  flags.insert(flags.begin(), {"export", set.string(), "--format", format, "--out", out.string()});
  return run_stimforge({flags.begin(), flags.end()});
}

inline Rows read_rows(const Path& path) {
  const Table table = Table::read(path);
  Rows rows(table.rows());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = manifest_row(table, row);
  return rows;
}

/// How many rows have each combination of these columns' values.
inline std::map<Names, int> tally(const Rows& rows, const Names& columns) {
  std::map<Names, int> counts;
  for (const ManifestRow& row : rows) {
    Names key;
    for (const std::string& column : columns) key.push_back(row.at(column));
    ++counts[key];
  }
  return counts;
}

/// The different counts of that tally.
inline std::set<int> counts_of(const Rows& rows, const Names& columns) {
  std::set<int> counts;
  for (const auto& [key, count] : tally(rows, columns)) counts.insert(count);
  return counts;
}

inline std::set<std::string> values_of(const Rows& rows, const std::string& column) {
  std::set<std::string> values;
  for (const ManifestRow& row : rows) values.insert(row.at(column));
  return values;
}

inline Rows rows_with(Rows rows, const std::string& column, const std::string& value) {
  std::erase_if(rows, [&](const ManifestRow& row) { return row.at(column) != value; });
  return rows;
}

/// An experiment's folder, as a player reads it.
struct Exported {
  /// The export must succeed.
  Exported(const Path& set, Path out, const Names& flags = {}) : folder(std::move(out)) {
    const Outcome outcome = run_export(set, "psychopy", folder, flags);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    notes = outcome.err;
    task = nlohmann::json::parse(read_file(folder / "task.json"));
    trials = read_rows(folder / "trials.csv");
  }

  /// Of a list that counts from 1.
  [[nodiscard]] nlohmann::json items(int list = 1) const {
    return nlohmann::json::parse(read_file(folder / "lists" / (std::to_string(list) + ".json"))).at("items");
  }
  /// The trial items of all lists, which are those of `trials`.
  [[nodiscard]] std::vector<nlohmann::json> played() const {
    std::vector<nlohmann::json> all;
    for (int list = 1; list <= task.at("lists").get<int>(); ++list) {
      std::ranges::copy_if(items(list), std::back_inserter(all),
                           [](const nlohmann::json& item) { return item.at("kind") == "trial"; });
    }
    REQUIRE(all.size() == trials.size());
    return all;
  }

  Path folder;
  std::string notes;
  nlohmann::json task;
  Rows trials;
};

/// Such as "fixation 300, sample 100, choices".
inline std::string timeline_of(const nlohmann::json& trial) {
  std::string text;
  for (const nlohmann::json& screen : trial.at("screens")) {
    text += (text.empty() ? "" : ", ") + screen.at("name").get<std::string>();
    if (!screen.at("ms").is_null()) text += ' ' + screen.at("ms").dump();
  }
  return text;
}

}  // namespace stimforge::test
