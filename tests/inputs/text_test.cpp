#include "stimforge/core/text.hpp"

#include <map>

#include <nlohmann/json.hpp>

#include "inputs/runs.hpp"
#include "stimforge/io/table.hpp"
#include "support/toy_study.hpp"

namespace stimforge::test {
namespace {

std::string with_each(std::string text, std::string_view old, std::string_view with) {
  for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
  return text;
}

std::string as_utf16(const std::string& text, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + Path(text).u16string()) {
    for (const bool is_high : {is_big_endian, !is_big_endian})
      bytes += static_cast<char>(is_high ? unit >> 8 : unit);
  }
  return bytes;
}

std::vector<std::string> as_windows_saves(const std::string& text) {
  const std::string lines = with_each(text, "\n", "\r\n");
  return {"\xEF\xBB\xBF" + lines, as_utf16(lines, false), as_utf16(lines, true)};
}

}  // namespace

TEST_CASE("awkward trial tables give the clean one's results, or an error with the line") {
  SKIP_WITHOUT_SHARED("inputs/trials");
  const std::map<std::string, std::string> errors = {
      {"missing_column.csv", "choice"}, {"foreign_choice.csv", "line 18"}, {"ragged_row.csv", "line 31"}};
  const auto expected = nlohmann::json::parse(read_file(shared_path("inputs/trials/expected.json")));
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("inputs/trials"))) {
    const std::string name = entry.path().filename().string();
    if (name == "expected.json") continue;
    CAPTURE(name);
    const Scratch scratch;
    const Outcome outcome = run_stimforge({"behavior", entry.path(), "--out", scratch / "out"});
    if (errors.contains(name)) {
      check_refusal(outcome, {name, errors.at(name), name == "foreign_choice.csv" ? "apple" : ""});
      CHECK_FALSE(std::filesystem::exists(scratch / "out/images.csv"));
      continue;
    }
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    for (const auto& [file, key] : {std::pair{"images.csv", "I1"}, {"conditions.csv", "C1"}}) {
      const Table table = Table::read(scratch / "out" / file);
      const auto& values = expected[key];
      CHECK(table.rows() == values.size());
      for (std::size_t row = 0; row < table.rows(); ++row)
        CHECK(std::abs(table.number(row, table.column("accuracy")) -
                       values.at(std::string(table.cell(row, 0))).get<double>()) < 1e-6);
    }
  }
}

TEST_CASE("recipes and selections saved on Windows make the same set") {
  const ToyStudy study({.categories = {"Bär", "熊"}, .conditions = "full = []\nswapped = ['swap']"});
  const auto expected = hash_tree(study.generate("clean") / "images");
  int runs = 0;
  const auto check_same = [&](const Words& flags) {
    CHECK((hash_tree(study.generate(std::to_string(++runs), flags) / "images") == expected));
  };
  const Table table = Table::read(study / "clean/selection.csv");
  const auto with_separator = [&](std::string_view separator) {
    std::string text = join(table.header(), separator);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (std::size_t column = 0; column < table.header().size(); ++column)
        text.append(column == 0 ? "\n" : separator).append(table.cell(row, column));
    }
    return text;
  };
  std::vector<std::string> selections = as_windows_saves(with_separator("\t"));
  selections.push_back("sep=;\n" + with_each(with_separator(";"), ".", ","));
  for (const char* decimals : {".0", ".00", ",00"}) {
    std::string text = "category;annotation_id;donor_image_id\n";
    for (std::size_t row = 0; row < table.rows(); ++row) {
      text += fmt::format("{1};{2}{0};{3}{0}\n", decimals, table.cell(row, table.column("category")),
                          table.cell(row, table.column("annotation_id")),
                          table.cell(row, table.column("donor_image_id")));
    }
    selections.push_back(text);
  }
  for (const std::string& saved : selections) {
    write_file(study / "saved.csv", saved);
    check_same({"--selection", study / "saved.csv"});
  }
  for (const std::string& saved : as_windows_saves(read_file(study / "toy.toml"))) {
    write_file(study / "toy.toml", saved);
    check_same({});
  }
}

TEST_CASE("text that could be misread is an error that gives the line and the remedy") {
  const ToyStudy study;
  const auto with_recipe = [&](const std::string& text) {
    write_file(study / "toy.toml", text);
    return study.run("select", "out");
  };
  write_file(study / "saved.csv", "category,annotation_id\nbear,9.0072E+15\n");
  check_refusal(study.run("select", "out", {"--selection", study / "saved.csv"}), {"line 2", "rounded"});
  check_refusal(with_recipe("[select]\ncategories = ['B\xE4r']"), {"line 2", "save it as UTF-8"});
  check_refusal(with_recipe(as_utf16("seed = 1\nviews = 2", false) + "!"), {"line 2", "save it as UTF-8"});
  check_refusal(with_recipe("[conditions]\na = [“gray”]"), {"line 2", "curly quotes"});
  check_refusal(with_recipe("[conditions]\na = { folder = \"C:\\art\" }"), {"line 2", "write paths with /"});
}

}  // namespace stimforge::test
