#include <algorithm>
#include <atomic>
#include <fstream>
#include <optional>
#include <thread>

#include "stimforge/io/folder_lock.hpp"
#include "stimforge/io/mapped_file.hpp"
#include "stimforge/io/paths.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

Names names_in(const Path& folder) {
  Names names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    names.push_back(entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

TEST_CASE("a file keeps its bytes and its name, whatever they are") {
  const Scratch scratch;
  const Path folder = scratch / "mes données";
  const std::string name = "猫 \U0001F408.bin";
  const std::string bytes("a\nb\r\n\x1A\0c", 8);
  write_file(folder / name, "earlier");
  write_file(folder / name, bytes);
  append_file(folder / name, "\n");
  CHECK(names_in(folder) == Names{name});
  CHECK(fs::file_size(scratch / u8"mes données" / u8"猫 \U0001F408.bin") == 9);
  CHECK(read_file(folder / name) == bytes + "\n");
  const auto mapped = map_file(InputFile(folder / name));
  CHECK(std::string_view(mapped.get(), 8) == bytes);
  check_mentions(error_of([&] { read_file(folder); }), {"mes données", "a folder"});
  check_mentions(error_of([&] { read_file(folder / "absent"); }), {"absent", "No such file"});
}

TEST_CASE("a file can be replaced while it is being read, and the reader keeps the old one") {
  const Scratch scratch;
  write_file(scratch / "a", "old");
  std::string bytes = "...";
  {
    const InputFile reader(scratch / "a");
    write_file(scratch / "a", "new");
    reader.read(0, bytes);
  }
  CHECK(bytes == "old");
  CHECK(read_file(scratch / "a") == "new");
  CHECK(names_in(scratch.path()) == Names{"a"});
}

TEST_CASE("UTF-16 of either order is read as UTF-8, and half a letter is refused") {
  const Scratch scratch;
  const auto read = [&](const std::u16string& text, bool high_first, const std::string& tail = {}) {
    std::string bytes;
    for (const char16_t unit : u"\uFEFF" + text)
      for (const bool is_high : {high_first, !high_first})
        bytes += static_cast<char>(is_high ? unit >> 8 : unit);
    write_file(scratch / "text", bytes + tail);
    return read_text(scratch / "text");
  };
  for (const bool high_first : {false, true}) {
    CHECK(read(u"aé猫\U0001F408\n", high_first) == "aé猫\U0001F408\n");
    for (const char16_t half : {u'\xD83D', u'\xDC08'})
      check_mentions(error_of([&] { read(std::u16string(u"a\nb") + half + u"c", high_first); }), {"line 2"});
    check_mentions(error_of([&] { read(u"a", high_first, "b"); }), {"line 1"});
  }
}

TEST_CASE("a locked folder refuses a second run or makes it wait, and keeps no trace") {
  const Scratch scratch;
  std::optional<FolderLock> first(std::in_place, scratch.path(), FolderLock::IfTaken::refuse);
  check_mentions(error_of([&] { const FolderLock second(scratch.path(), FolderLock::IfTaken::refuse); }),
                 {"another run"});
  std::atomic<bool> has_turn = false;
  std::thread waiting([&] {
    const FolderLock second(scratch.path(), FolderLock::IfTaken::wait);
    has_turn = true;
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  CHECK(!has_turn);
  first.reset();
  waiting.join();
  CHECK(has_turn);
  CHECK(names_in(scratch.path()).empty());
}

TEST_CASE("a place has one real path, whether or not it exists") {
  const Scratch scratch;
  make_folder(scratch / "Photos");
  const Path photos = real_path(scratch / "Photos");
  CHECK(photos.filename() == "Photos");
  CHECK(real_path(scratch / "Photos/") == photos);
  CHECK(real_path(scratch / "./Photos/new/../old/a.png") == photos / "old" / "a.png");
  CHECK(real_path("") == real_path(fs::current_path()));
  // Where case does not count.
  if (fs::exists(scratch / "PHOTOS")) CHECK(real_path(scratch / "PHOTOS/a.png") == photos / "a.png");
}

TEST_CASE("wildcards match as a shell's do, and the folder's own name holds none") {
  const Scratch scratch;
  const Path folder = scratch / "run [1]";
  for (const char* name :
       {"a/s1.csv", "a/s2.csv", "a/s10.csv", "a/sé.csv", "a/.s3.csv", "a/s4.txt", "b/s1.csv"})
    write_file(folder / name, "");
  const auto found = [&](const std::string& pattern) {
    Names names;
    for (const Path& path : matching_paths(folder, pattern))
      names.push_back(path.lexically_relative(folder).generic_string());
    return names;
  };
  CHECK(found("a/*.csv") == Names{"a/s1.csv", "a/s10.csv", "a/s2.csv", "a/sé.csv"});
  CHECK(found("a/s?.csv") == Names{"a/s1.csv", "a/s2.csv", "a/sé.csv"});
  CHECK(found("*/s1.csv") == Names{"a/s1.csv", "b/s1.csv"});
  CHECK(found("a/s[2-4].*") == Names{"a/s2.csv", "a/s4.txt"});
  CHECK(found("a/s[!1é]*s*") == Names{"a/s2.csv"});
  CHECK(found("a/.*.csv") == Names{"a/.s3.csv"});
  CHECK(found("c/*").empty());
  CHECK(matching_paths("elsewhere", (scratch / "run*/b/*").string()) == std::vector{folder / "b" / "s1.csv"});
}

#ifdef _WIN32
TEST_CASE("a name that Windows would take for something else is refused") {
  const Scratch scratch;
  for (const char* name : {"aux.png", "Com3", "ab:c.png", "what?.png", "dot."})
    check_mentions(error_of([&] { write_file(scratch / name, "x"); }), {"cannot write"});
  CHECK(names_in(scratch.path()).empty());
  write_file(scratch / "auxiliary.png", "x");
}

TEST_CASE("a file that is open elsewhere is named, and stays whole") {
  const Scratch scratch;
  write_file(scratch / "table.csv", "old");
  const std::ifstream spreadsheet(scratch / "table.csv");
  check_mentions(error_of([&] { write_file(scratch / "table.csv", "new"); }), {"table.csv", "has it open"});
  CHECK(read_file(scratch / "table.csv") == "old");
  CHECK(names_in(scratch.path()) == Names{"table.csv"});
}
#endif

}  // namespace
}  // namespace stimforge::test
