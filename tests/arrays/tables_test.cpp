#include <array>
#include <map>

#include <hdf5.h>
#include <matio.h>
#include <zip.h>
#include <zlib.h>

#include "stimforge/arrays/read.hpp"
#include "stimforge/core/text.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::analysis {
namespace {

using test::check_mentions;
using test::error_of;
using test::Scratch;

const Texts expected = {"stimulus_id", "target", "choice"};

/// The rows of these columns, as "a,b;c,d".
std::string cells_of(const Table& table, const Texts& columns) {
  Texts rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Texts cells;
    for (const std::string& name : columns) cells.emplace_back(table.cell(row, table.column(name)));
    rows.push_back(join(cells, ","));
  }
  return join(rows, ";");
}

Table table_in(const std::string& file_name, const std::string& bytes) {
  const Scratch folder;
  write_file(folder / file_name, bytes);
  return read_table_or_assembly(folder / file_name, expected);
}

void write_zip(const Path& path, const std::map<std::string, std::string>& parts) {
  zip_t* archive = zip_open(path.string().c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, text] : parts)
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
  zip_close(archive);
}

/// Its sheets are called s0, s1 and so on. The shared texts are the expected names, and then "bär".
void write_workbook(const Path& path, const Texts& sheets) {
  std::map<std::string, std::string> parts = {
      {"xl/texts.xml",
       "<sst><si><t>stimulus_id</t></si><si><t>target</t></si><si><t>choice</t></si>"
       "<si><r><t>b</t></r><r><t>&#228;r_x000D_</t></r><rPh><t>bear</t></rPh></si></sst>"}};
  std::string links = "<Relationship Id='t' Type='x/sharedStrings' Target='texts.xml'/>";
  std::string list;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    parts[fmt::format("xl/{}.xml", i)] =
        "<x:worksheet><sheetData>" + sheets[i] + "</sheetData></x:worksheet>";
    links += fmt::format("<Relationship Id='r{0}' Type='x/worksheet' Target='/xl/{0}.xml'/>", i);
    list += fmt::format("<sheet name='s{0}' r:id='r{0}'/>", i);
  }
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";
  parts["xl/workbook.xml"] = "<workbook><sheets>" + list + "</sheets></workbook>";
  write_zip(path, parts);
}

matvar_t* matlab_numbers(const char* name, Shape shape, std::vector<double> numbers) {
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), numbers.data(), 0);
}

matvar_t* matlab_letters(std::u16string text) {
  return Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UTF16, 2, Shape{1, text.size()}.data(), text.data(), 0);
}

matvar_t* matlab_cells(const char* name, Shape shape, std::vector<matvar_t*> cells) {
  return Mat_VarCreate(name, MAT_C_CELL, MAT_T_CELL, 2, shape.data(), static_cast<void*>(cells.data()), 0);
}

/// `values` go by structure, then by field.
matvar_t* matlab_structures(const char* name, std::vector<const char*> fields,
                            const std::vector<matvar_t*>& values) {
  matvar_t* array = Mat_VarCreateStruct(name, 2, Shape{1, values.size() / fields.size()}.data(),
                                        fields.data(), fields.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    Mat_VarSetStructFieldByIndex(array, i % fields.size(), i / fields.size(), values[i]);
  return array;
}

void write_matlab(const Path& path, mat_ft version, const std::vector<matvar_t*>& variables) {
  mat_t* file = Mat_CreateVer(path.string().c_str(), nullptr, version);
  for (matvar_t* variable : variables) {
    Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
}

std::string words(const std::vector<std::uint32_t>& values) {
  return {reinterpret_cast<const char*>(values.data()), 4 * values.size()};
}

/// As MATLAB saves a string or a date, and then the nameless store of what they hold.
void append_object(const Path& path, std::string name) {
  const auto element = [](const std::string& content) {
    const std::string plain = words({MAT_T_MATRIX, static_cast<std::uint32_t>(content.size())}) + content;
    std::string packed(compressBound(plain.size()), '\0');
    uLongf size = packed.size();
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
             plain.size());
    return words({MAT_T_COMPRESSED, static_cast<std::uint32_t>(size)}) + packed.substr(0, size);
  };
  const std::string tags =
      words({MAT_T_UINT32, 8, MAT_C_OPAQUE, 0, MAT_T_INT8, static_cast<std::uint32_t>(name.size())});
  name.resize((name.size() + 7) / 8 * 8);
  std::string bytes = read_file(path) + element(tags + name + words({4 << 16 | MAT_T_INT8}) + "MCOS");
  bytes.replace(116, 8, words({static_cast<std::uint32_t>(bytes.size()), 0}));
  write_file(path, bytes + element(words({MAT_T_UINT32, 8, MAT_C_UINT8, 0, MAT_T_INT32, 8, 1, 8, MAT_T_INT8,
                                          0, MAT_T_UINT8, 8, 0, 0})));
}

/// As MATLAB saves one in version 7.3.
void add_function_handle(const Path& path, const char* name) {
  const hid_t file = H5Fopen(path.string().c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t group = H5Gcreate2(file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t text = H5Tcopy(H5T_C_S1);
  H5Tset_size(text, 15);
  const hid_t space = H5Screate(H5S_SCALAR);
  const hid_t attribute = H5Acreate2(group, "MATLAB_class", text, space, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, text, "function_handle");
  for (const hid_t id : {attribute, space, text, group, file}) H5Idec_ref(id);
}

}  // namespace

TEST_CASE("JSON is a table as jsPsych and its servers save it") {
  const std::string first = R"({"target": "cat", "response": {"Q0": 2}, "rt": 0.5, "correct": true})";
  const std::string second = R"({"rt": null, "target": "d\u00f6g", "keys": ["f", "j"]})";
  for (const std::string& text :
       {fmt::format("[{},\n{}]", first, second), fmt::format("[{}][{}]", first, second),
        fmt::format("\xEF\xBB\xBF{}\r\n{}\r\n", first, second),
        fmt::format(R"({{"trials": [{}, {}]}})", first, second)}) {
    CHECK(cells_of(table_in("data.txt", text), {"target", "response.Q0", "rt", "correct", "keys"}) ==
          "cat,2,0.5,true,;dög,,,,[\"f\",\"j\"]");
  }
  CHECK(cells_of(table_in("x.json", R"({"id": 7, "data": [{"a": 1}, {"a": 2}]})"), {"id", "a"}) == "7,1;7,2");
  CHECK(cells_of(table_in("x.json", R"({"id": [7, 8], "a": {"0": 1, "1": 2}})"), {"id", "a"}) == "7,1;8,2");
  for (const std::string& text :
       {"[" + first, fmt::format("[{0}]\n[{0}", first), fmt::format("[{} 1]", first)})
    check_mentions(error_of([&] { table_in("x.json", text); }), {"x.json", "JSON"});
  check_mentions(error_of([&] { table_in("x.json", "[[1, 2]]"); }), {"x.json", "an object for each row"});
}

TEST_CASE("a workbook's table is found among its sheets, below a title") {
  const Scratch folder;
  const Path path = folder / "lab.xlsx";
  const std::string notes = "<row><c t='inlineStr'><is><t>Notes</t></is></c></row>";
  const std::string trials =
      notes +
      "<row r='3'><c r='B3' t='s'><v>0</v></c><c t='s'><v>1</v></c><c "
      "t='inlineStr'><v>0</v><is><t>choice</t></is></c></row>"
      "<row r='4'><c r='B4'><v>0.10000000000000001</v></c><c r='D4' t='s'><v>3</v></c><c "
      "r='AA4'><v>1</v></c></row>"
      "<row r='9'><c r='B9' t='str'><f>A1</f><v>x</v></c><c t='b'><v>1</v></c><c><f>A1</f><v/></c></row>";
  write_workbook(path, {notes, "", trials});
  const Table table = read_table_or_assembly(path, expected);
  CHECK(cells_of(table, expected) == "0.1,,bär;x,TRUE,(a formula that was never calculated)");
  CHECK(table.where(1).ends_with("lab.xlsx, row 9"));

  write_workbook(path, {trials, trials});
  check_mentions(error_of([&] { read_table_or_assembly(path, expected); }),
                 {"lab.xlsx", "'s0', 's1'", "--sheet"});
  CHECK(read_table_or_assembly(path, expected, "s1").rows() == 2);
  for (const auto& [sheet, cause] :
       {std::pair{"<row r='1000000'><c r='XFD1000000'><v>1</v></c></row>", "limit"},
        {"<row><c t='s'><v>9</v></c></row>", "lacks"},
        {"<row>", "damaged"}}) {
    write_workbook(path, {sheet});
    check_mentions(error_of([&] { read_table_or_assembly(path); }), {"lab.xlsx", cause});
  }
}

TEST_CASE("MATLAB's ways of keeping trials are tables") {
  const auto targets = [](const char* name) {
    return matlab_cells(name, {1, 2}, {matlab_letters(u"bär"), matlab_letters(u"dog")});
  };
  const auto number = [](double value) { return matlab_numbers(nullptr, {1, 1}, {value}); };
  const auto record = [&](const char16_t* target, double choice) {
    return matlab_structures(nullptr, {"target", "choice"}, {matlab_letters(target), number(choice)});
  };
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const Scratch folder;
    const auto read = [&](const std::vector<matvar_t*>& variables,
                          const Texts& columns = {"target", "choice"}) {
      write_matlab(folder / "x.mat", version, variables);
      return cells_of(read_table_or_assembly(folder / "x.mat", expected), columns);
    };
    CHECK(read({matlab_numbers("gamma", {1, 3}, {1, 2, 3}),
                matlab_structures(
                    "results", {"who", "target", "choice", "rect"},
                    {matlab_letters(u"p1"), targets(nullptr), matlab_numbers(nullptr, {2, 1}, {1, 0.5}),
                     matlab_numbers(nullptr, {1, 4}, {0, 0, 8, 6})})},
               {"who", "target", "choice"}) == "p1,bär,1;p1,dog,0.5");
    CHECK(read({matlab_structures("trials", {"target", "choice"},
                                  {matlab_letters(u"bär"), matlab_numbers(nullptr, {0, 0}, {}),
                                   matlab_letters(u"dog"), number(2)})}) == "bär,;dog,2");
    CHECK(read({matlab_cells("trials", {2, 1}, {record(u"a", 1), record(u"b", 2)})}) == "a,1;b,2");
    CHECK(read({matlab_cells(
              "sheet", {2, 2},
              {matlab_letters(u"target"), number(1), matlab_letters(u"choice"), number(2)})}) == "1,2");
    CHECK(read({targets("target"), matlab_numbers("choice", {1, 2}, {1, 2})}) == "bär,1;dog,2");
    check_mentions(error_of([&] { read({targets("target"), matlab_numbers("choice", {1, 1}, {2})}); }),
                   {"no column 'choice'"});
    check_mentions(error_of([&] { read({targets("target"), matlab_numbers("choice", {1, 3}, {1, 2, 3})}); }),
                   {"x.mat", "'choice' has 3 values"});
  }
}

TEST_CASE("a MATLAB object blocks a file only if it is needed") {
  const Scratch folder;
  const Path path = folder / "x.mat";
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    const auto write = [&](const char* object) {
      write_matlab(path, version,
                   {matlab_numbers("rates", {2, 2}, {1, 3, 2, 4}), matlab_numbers("target", {2, 1}, {5, 6})});
      version == MAT_FT_MAT5 ? append_object(path, object) : add_function_handle(path, object);
    };
    write("began");
    CHECK(read_array(path).numbers() == std::vector<double>{1, 2, 3, 4});
    CHECK(cells_of(read_table_or_assembly(path, expected), {"target"}) == "5;6");
    write("stimulus_id");
    check_mentions(error_of([&] { read_array(path); }), {"x.mat", "stimulus_id", "cellstr"});
    check_mentions(error_of([&] { read_table_or_assembly(path, expected); }),
                   {"x.mat", "stimulus_id", "cellstr"});
  }
}

TEST_CASE("a MATLAB file that is cut short anywhere is refused") {
  const Scratch folder;
  write_matlab(folder / "x.mat", MAT_FT_MAT5,
               {matlab_structures("trials", {"target", "choice"},
                                  {matlab_letters(u"a"), matlab_letters(u"b"), matlab_letters(u"c"),
                                   matlab_letters(u"d")})});
  const std::string sound = read_file(folder / "x.mat");
  for (std::size_t size = 129; size < sound.size(); ++size)
    check_mentions(error_of([&] { table_in("x.mat", sound.substr(0, size)); }), {"x.mat"});
}

TEST_CASE("a sound file in another format is named as what it is") {
  for (const auto& [name, start, what] :
       std::vector<std::array<std::string, 3>>{{"x.xls", "\xD0\xCF\x11\xE0", "old Excel workbook"},
                                               {"x.rds", "\x1F\x8B\x08", "write.csv"},
                                               {"x.csv.gz", "\x1F\x8B\x08", "gzip"},
                                               {"x.sav", "$FL2", "SPSS"},
                                               {"x.csv", "\x80\x04", "pickle"},
                                               {"x.psydat", "\x80\x04", "PsychoPy"},
                                               {"x.parquet", "PAR1", "Parquet"},
                                               {"x.mat", "# Created by Octave", "-v7"},
                                               {"x.dat", "\1\2\3", "binary file"}}) {
    check_mentions(error_of([&] { table_in(name, start + std::string(200, '\0')); }), {name, what});
  }
  const Scratch folder;
  for (const auto& [name, what] :
       {std::pair{"x.ods", "OpenDocument"}, {"x.npz", "numpy.save"}, {"x.zip", "unpack"}}) {
    write_zip(folder / name, {{"content", "1"}});
    check_mentions(error_of([&] { read_table_or_assembly(folder / name); }), {name, what});
    check_mentions(error_of([&] { Table::read(folder / name); }), {name, what});
  }
}

}  // namespace stimforge::analysis
