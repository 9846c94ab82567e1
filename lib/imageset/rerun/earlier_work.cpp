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

/// They may have been shown, so they are kept. Files go by the ids, since an edited cell could name any file.
void set_files_aside(const ManifestRow& row, const Path& folder) {
  const std::string id = letters_and_digits(row.at("stimulus_id"));
  for (const Path name :
       {image_name(id), mask_name(id), mask_name(letters_and_digits(row.at("source_id")))}) {
    if (fs::exists(folder / name)) set_aside(folder, name);
  }
}

}  // namespace

EarlierWork::EarlierWork(Path folder)
    : folder_(std::move(folder)), is_unfinished_(fs::exists(folder_ / set_files::journal)) {
  if (const Path manifest = folder_ / set_files::manifest; fs::exists(manifest))
    with_context("the manifest is damaged; remove it to make the set again",
                 [&] { manifest_.emplace(manifest); });
  // A kill can cut the last line short, and a crash can garble more. Such rows are simply made again.
  try {
    if (is_unfinished_) journal_.emplace(folder_ / set_files::journal, ManifestIndex::Kind::journal);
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

bool EarlierWork::has_ended(const std::string& condition) const {
  return manifest_ && manifest_->conditions().contains(condition);
}

std::set<std::string> EarlierWork::sources() const {
  std::set<std::string> sources;
  for (const ManifestIndex* table : tables())
    sources.insert(table->sources().begin(), table->sources().end());
  return sources;
}

std::set<int> EarlierWork::views_of(const std::string& source) const {
  std::set<int> views;
  for (const ManifestIndex* table : tables()) {
    for (auto [item, end] = table->items_of(source); item < end; ++item) views.insert(table->view_of(item));
  }
  return views;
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

bool EarlierWork::all_rows(const std::string& source,
                           const std::function<bool(const ManifestRow&, int)>& holds) const {
  return std::ranges::all_of(views_of(source), [&](int view) {
    return std::ranges::all_of(rows_of(source, view),
                               [&](const auto& listed) { return holds(listed.second, view); });
  });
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

bool EarlierWork::has_stimuli(const Plan& plan, const std::string& condition) const {
  for (const ManifestIndex* table : tables()) {
    if (table->conditions().contains(condition)) return true;
  }
  const std::string code = condition_code(condition);
  return std::ranges::any_of(plan.sources, [&](const Source& source) {
    for (int view = 0; view < plan.recipe.views; ++view) {
      const std::string id = item_label(source.id, view, plan.recipe) + code;
      if (fs::exists(folder_ / image_name(id)) || fs::exists(folder_ / mask_name(id))) return true;
    }
    return false;
  });
}

void EarlierWork::check_columns(const std::vector<std::string>& columns, bool is_recipe_changed,
                                const std::vector<std::string>& factors) {
  std::vector<std::string> own = columns;
  own.insert(own.end(), factors.begin(), factors.end());
  const auto fits = [&](const ManifestIndex& table) {
    return table.header() == columns || (is_recipe_changed && converts_to(table, own));
  };
  if (manifest_ && !fits(*manifest_))
    fail("{}: its columns have been edited, and would be lost; move it out of the folder first",
         manifest_->name());
  if (journal_ && !fits(*journal_)) journal_.reset();
}

void EarlierWork::resume(const std::vector<std::string>& columns, const std::set<std::string>& outdated,
                         const Rows& gained) {
  const Path journal = folder_ / set_files::journal;
  if (!is_unfinished_) write_file(journal, csv_line(columns));
  if (journal_) fs::resize_file(journal, journal_->length());
  // In this order, a run that is killed between any two leaves what the next one can go on with.
  for (const std::string& source : outdated) {
    for (const int view : views_of(source)) {
      for (const auto& [id, row] : rows_of(source, view)) set_files_aside(row, folder_);
    }
  }
  for (std::optional<ManifestIndex>* table : {&journal_, &manifest_}) {
    if (table->has_value() && (!outdated.empty() || !gained.empty() || (*table)->header() != columns))
      rewrite(**table, columns, outdated, gained);
  }
  if (is_unfinished_ && !journal_) write_file(journal, csv_line(columns));
}

}  // namespace stimforge
