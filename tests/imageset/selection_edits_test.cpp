// What a user adds to selection.csv, by hand or from the page: vetoed donors, and columns of their own.
#include "imageset/own_images.hpp"
#include "stimforge/imageset/review/contact_sheet.hpp"
#include "stimforge/io/table.hpp"
#include "stimforge/selection/selection_table.hpp"

namespace stimforge::test {
namespace {

/// Writes a copy of a selection with one cell set, in a column that is added if need be.
void edit(const Path& from, const Path& to, std::size_t row, const std::string& name,
          const std::string& text) {
  const Table table = Table::read(from);
  std::vector<std::string> header = table.header();
  const std::size_t column = table.find_column(name).value_or(header.size());
  if (column == header.size()) header.push_back(name);
  std::string lines = csv_line(header);
  for (std::size_t index = 0; index < table.rows(); ++index) {
    std::vector<std::string> cells(header.size());
    for (std::size_t i = 0; i < table.header().size(); ++i) cells[i] = table.cell(index, i);
    if (index == row) cells[column] = text;
    lines += csv_line(cells);
  }
  write_file(to, lines);
}

struct Picks {
  SyntheticCoco coco;
  Scratch scratch;
  Path folder = scratch / "picks";
  Path file = folder / set_files::selection;
  std::string recipe = "views = 2\nselect.per_category = 2\nframe.size = 64\nconditions.swapped = ['swap']";

  Picks() {
    coco.add_plain("bear", 8);
    coco.add_plain("dog", 8);
    coco.add_scenes(12);
  }

  Plan select(const Path& passed = {}) const {
    Plan plan = make_plan(recipe_of(recipe), inputs_of(coco, passed));
    write_contact_sheet(plan, folder, passed);
    return plan;
  }
};

TEST_CASE_FIXTURE(Picks, "a vetoed donor is replaced and never chosen again, and all others stay") {
  DonorKind kind = DonorKind::incongruent;
  SUBCASE("from the pool") {}
  SUBCASE("by category") {
    recipe = replaced(recipe, "'swap'", "'swap donor=same_category'");
    kind = DonorKind::same_category;
  }
  const Plan first = select();
  const std::string vetoed = first.sources[1].donors.at(kind)[0].id;
  edit(file, file, 0, "vetoed_donors", vetoed);
  const Plan second = select(file);
  for (std::size_t source = 0; source < first.sources.size(); ++source) {
    for (const int view : {0, 1}) {
      const std::string& before = first.sources[source].donors.at(kind)[view].id;
      CHECK((second.sources[source].donors.at(kind)[view].id == before) == (before != vetoed));
    }
  }
  // The row that holds the veto is itself replaced, and its successor needs donors.
  edit(file, file, 0, "veto", "yes");
  select(file);
  for (const Source& source : select(file).sources) {
    if (!source.vetoed) CHECK(std::ranges::count(source.donors.at(kind), vetoed, &Donor::id) == 0);
  }
  CHECK(vetoed_donors(read_selection(file)) == std::set{vetoed});
}

TEST_CASE_FIXTURE(Picks, "select keeps a user's columns with their sources") {
  const Plan first = select();
  edit(file, file, 0, "My notes", "half hidden, \"odd\"");
  edit(file, file, 0, "veto", "yes");
  edit(file, file, 2, "My notes", "=best");
  select(file);
  const Plan last = select(file);
  const Table table = Table::read(file);
  std::map<std::string, std::string> notes;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (const auto note = table.cell(row, table.column("My notes")); !note.empty())
      notes.emplace(table.cell(row, table.column("source_id")), note);
  }
  CHECK(notes ==
        decltype(notes){{first.sources[0].id, "half hidden, \"odd\""}, {first.sources[2].id, "=best"}});
  generate(last, scratch / "set");
  CHECK(read_file(scratch / "set" / set_files::selection) == read_file(file));
}

TEST_CASE_FIXTURE(Picks, "a selection saved elsewhere replaces the sheet's own, unless that was edited") {
  select();
  const Path saved = scratch / "selection.csv";
  edit(file, saved, 0, "veto", "yes");
  CHECK(select(saved).sources.size() == read_selection(saved).size() + 1);
  edit(file, file, 1, "notes", "keep this");
  check_mentions(error_of([&] { select(saved); }), {"left untouched", "--selection"});
}

TEST_CASE_FIXTURE(OwnImages, "a set is not rerun with a donor that its selection vetoes") {
  run(with_scenes, out);
  edit(out / set_files::selection, out / set_files::selection, 0, "vetoed_donors", "10.png");
  check_refused(with_scenes, {}, {"a donor is vetoed"});
}

}  // namespace
}  // namespace stimforge::test
