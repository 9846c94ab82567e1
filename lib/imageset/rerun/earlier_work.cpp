#include "stimforge/imageset/rerun/earlier_work.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/imageset/run/item.hpp"
#include "stimforge/imageset/store/set_folder.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

/// Whether it begins with the standard columns, and any that `columns` lacks are empty.
bool converts_to(const ManifestIndex& table, const std::vector<std::string>& columns) {
  if (std::ranges::mismatch(standard_columns(), table.header()).in1 != standard_columns().end()) return false;
  const auto would_be_lost = [&](const auto& cell) {
    return !cell.second.empty() && std::ranges::count(columns, cell.first) == 0;
  };
  for (std::size_t item = 0; item < table.items(); ++item) {
    for (const ManifestRow& row : table.rows_of(item)) {
      if (std::ranges::any_of(row, would_be_lost)) return false;
    }
  }
  return true;
}

void rewrite(ManifestIndex& table, const std::vector<std::string>& columns,
             const std::set<std::string>& dropped, const EarlierWork::Rows& gained) {
  const Path path = table.name();
  AtomicFile file(path);
  file.write(csv_line(columns));
  for (std::size_t item = 0; item < table.items(); ++item) {
    if (dropped.contains(table.source_of(item))) continue;
    for (ManifestRow& row : table.rows_of(item)) {
      if (const auto cells = gained.find(row.at("stimulus_id")); cells != gained.end()) {
        for (const auto& [column, cell] : cells->second) row[column] = cell;
      }
      file.write(manifest_line(row, columns));
    }
  }
  file.commit();
  table = ManifestIndex(path);
}

}  // namespace

EarlierWork::EarlierWork(Path set_folder, SetRecord set_record)
    : folder(std::move(set_folder)),
      record(std::move(set_record)),
      recipe(record.recipe),
      is_unfinished(fs::exists(folder / set_files::journal)) {
  if (const Path manifest = folder / set_files::manifest; fs::exists(manifest))
    with_context("the manifest is damaged; remove it to make the set again",
                 [&] { manifest_.emplace(manifest); });
  // A kill can cut the last line short, and a crash can garble more. Such rows are simply made again.
  try {
    if (is_unfinished) journal_.emplace(folder / set_files::journal, ManifestIndex::Kind::journal);
  } catch (const Error&) {
    journal_.reset();
  }
}

std::vector<const ManifestIndex*> EarlierWork::tables() const {
  std::vector<const ManifestIndex*> tables;
  if (manifest_) tables.push_back(&*manifest_);
  if (journal_) tables.push_back(&*journal_);
  return tables;
}

std::set<std::string> EarlierWork::sources() const {
  std::set<std::string> sources;
  for (const ManifestIndex* table : tables())
    sources.insert(table->sources().begin(), table->sources().end());
  return sources;
}

EarlierWork::Rows EarlierWork::rows_of(const std::string& source, int view) const {
  Rows rows;
  for (const ManifestIndex* table : tables()) {
    const auto item = table->find(source, view);
    if (!item) continue;
    for (ManifestRow& row : table->rows_of(*item)) {
      const std::string id = row.at("stimulus_id");
      rows[id] = std::move(row);
    }
  }
  return rows;
}

std::vector<StoredStimulus> EarlierWork::stimuli_of(const std::string& source, int view) const {
  Rows rows = rows_of(source, view);
  const bool lists_all = manifest_ && !is_unfinished;
  std::vector<StoredStimulus> stimuli;
  if (rows.empty() && lists_all) return stimuli;
  // They go by their ids, since an edited cell could name any condition or file.
  const std::string label = item_label(letters_and_digits(source), view, recipe.views);
  for (const std::string& condition : record.conditions) {
    const std::string id = label + condition_code(condition);
    if (rows.contains(id) || (!lists_all && fs::exists(folder / image_name(id))))
      stimuli.push_back({id, condition, std::move(rows[id])});
  }
  return stimuli;
}

std::string EarlierWork::source_mask_digest(const std::string& source) const {
  // Later views have no condition that the first lacks.
  for (const ManifestIndex* table : tables()) {
    const auto [first, end] = table->items_of(source);
    if (first == end) continue;
    for (const auto& [id, row] : rows_of(source, table->view_of(first))) {
      if (row.at("mask") == mask_name(source)) return row.at("mask_sha256");
    }
  }
  return {};
}

void EarlierWork::check_columns(const std::vector<std::string>& columns, bool is_recipe_changed) {
  std::vector<std::string> own = columns;
  own.insert(own.end(), recipe.factor_columns.begin(), recipe.factor_columns.end());
  const auto fits = [&](const ManifestIndex& table) {
    return table.header() == columns || (is_recipe_changed && converts_to(table, own));
  };
  if (manifest_ && !fits(*manifest_))
    fail("{}: its columns have been edited, and would be lost; move it out of the folder first",
         manifest_->name());
  if (journal_ && !fits(*journal_)) journal_.reset();
}

/// They may have been shown, so they are kept.
void EarlierWork::set_files_aside(const std::string& source) const {
  const auto move = [&](const Path& name) {
    if (fs::exists(folder / name)) set_aside(folder, name);
  };
  // The images go last, since without a row they alone tell of a stimulus.
  move(mask_name(letters_and_digits(source)));
  for (int view = 0; view < recipe.views; ++view) {
    for (const StoredStimulus& stimulus : stimuli_of(source, view)) {
      move(mask_name(stimulus.id));
      move(image_name(stimulus.id));
    }
  }
}

void EarlierWork::resume(const std::vector<std::string>& columns, const std::set<std::string>& outdated,
                         const Rows& gained) {
  const Path journal = folder / set_files::journal;
  if (!journal_) write_file(journal, csv_line(columns));
  // In this order, a run that is killed between any two leaves what the next one can go on with.
  for (const std::string& source : outdated) set_files_aside(source);
  if (journal_) rewrite(*journal_, columns, outdated, gained);
  if (manifest_ && (!outdated.empty() || !gained.empty() || manifest_->header() != columns))
    rewrite(*manifest_, columns, outdated, gained);
}

}  // namespace stimforge
