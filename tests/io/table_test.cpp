#include "stimforge/io/table.hpp"

#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {

TEST_CASE("a table reads the same however a spreadsheet saved it") {
  for (const char* text :
       {"Image ID,score\nb 1,0.5\n", "image_id;score\r\nb 1;0,5\r\n", "IMAGE-ID\t score \rb 1\t.5",
        "Pilot, day 2\n\nimage_id,score,\n,,\n\"b 1\",5e-1,\n",
        "image_id|score\nimage_id|score\nb 1|+0.5\n"}) {
    CAPTURE(text);
    const Table table = Table::parse(text, "t.csv", {"image_id", "score"});
    REQUIRE(table.rows() == 1);
    CHECK(table.cell(0, table.column("image_id")) == "b 1");
    CHECK(table.number(0, table.column("score")) == 0.5);
  }
}

TEST_CASE("a table's errors name the file and the line") {
  const auto number_in = [](const char* text) {
    return error_of([&] { return Table::parse(text, "t.csv", {"a"}).number(0, 1); });
  };
  check_mentions(number_in("a,b\n\"two\nlines\",1\n3\n"), {"t.csv, line 4", "1 fields"});
  check_mentions(number_in("a,b\n1,2\n\"open,3\n"), {"line 3", "never closed"});
  check_mentions(number_in("a,b\n1,\"1,234\"\n"), {"line 2", "1,234"});
  check_mentions(number_in("a,b\n1,NaN\n"), {"line 2", "NaN"});
  check_mentions(number_in("\n\n"), {"t.csv", "empty"});
  check_mentions(error_of([] { return Table::parse("a,A\n1,2\n", "t.csv").column("a"); }), {"2 columns"});
}

TEST_CASE("a mark that may be that of thousands is read by the rest of the table, or is an error") {
  const auto number = [](const char* text) { return Table::parse(text, "t.csv", {"a"}).find_number(0, 0); };
  CHECK(number("a;b\n1,250;3") == 1.25);
  CHECK(number("a\tb\n1,250\t0,5") == 1.25);
  CHECK(number("a;b\n1.250;0.5") == 1.25);
  CHECK(number("a;b\n0.250;0,5") == 0.25);
  CHECK_FALSE(number("a;b\n1.250;0,5"));
  CHECK_FALSE(number("a;b\n-1,250;0.5"));
  CHECK_FALSE(number("a\tb\n1,250\t3"));
}

TEST_CASE("ids that were all turned into floats read as they were, and other cells as they are") {
  const Table table = Table::parse("Image ID,source_id,level\n7.0,1.0,1.0\n,1.5,2.0\n", "t.csv");
  CHECK(table.cell(0, 0) == "7");
  CHECK(table.cell(0, 1) == "1.0");
  CHECK(table.cell(0, 2) == "1.0");
}

TEST_CASE("any text survives being written and read, and no spreadsheet runs it") {
  const std::vector<std::string> cells = {"=1+2", "'=1", "@x", "-0.5", "a, \"b\"", "two\nlines", "Bär 熊"};
  const std::string line = csv_line(cells);
  CHECK(line.starts_with("'=1+2,''=1,'@x,-0.5,"));
  const Table table = Table::parse("a,b,c,d,e,f,g\n" + line, "t.csv", {"a"});
  for (std::size_t column = 0; column < cells.size(); ++column) CHECK(table.cell(0, column) == cells[column]);
}

TEST_CASE("a file without a header keeps every row, repeats of the first included") {
  const Scratch folder;
  write_file(folder / "bare.csv", "1,2\n0,5\n1,2\n");
  const Table table = Table::read_without_header(folder / "bare.csv");
  CHECK(table.rows() == 3);
  CHECK(table.number(1, 1) == 5);
}

TEST_CASE("decimal commas are not taken for separators, though no name is expected") {
  for (const char* text : {"f1;f2;f3\n1,81;5,22;4,07\n2,5;3,5;4,5\n",
                           "Run 1, day 2\nf1\tf2\tf3\n1,81\t5,22\t4,07\n2,5\t3,5\t4,5\n"}) {
    const Table table = Table::parse(text, "t.csv");
    REQUIRE(table.rows() == 2);
    CHECK(table.number(0, table.column("f2")) == 5.22);
  }
  CHECK(Table::parse("a,b,tags\n1,2,x;y\n3,4,z;w\n", "t.csv").header().size() == 3);
}

TEST_CASE("a table of columns keeps its blank rows, and names a row in errors") {
  const Table table = Table::from_columns("t.nc", {{"id", {"", "=b"}}, {"score", {"", "x"}}});
  REQUIRE(table.rows() == 2);
  CHECK(table.cell(1, 0) == "=b");
  check_mentions(error_of([&] { return table.number(1, 1); }), {"t.nc, row 2"});
}

}  // namespace stimforge::test
