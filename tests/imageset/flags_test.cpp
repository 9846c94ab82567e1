#include "stimforge/imageset/review/flags.hpp"

#include <regex>
#include <set>

#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

/// The names in quotes within each match of `statement` in a source file.
void add_names(const Path& file, const std::regex& statement, std::set<std::string>& names) {
  static const std::regex name(R"re("([a-z_]+)")re");
  const std::string text = read_file(file);
  if (text.find("flag") == std::string::npos) return;
  for (std::sregex_iterator found(text.begin(), text.end(), statement), end; found != end; ++found) {
    for (std::sregex_iterator word((*found)[0].first, (*found)[0].second, name); word != end; ++word)
      names.insert((*word)[1]);
  }
}

// Some flags are raised only by rare inputs, so the sources are searched instead.
TEST_CASE("the gallery can explain every flag that the library raises") {
  const std::regex raising(R"re(flags\.insert\([^;]*|flag_names = [^;]*)re");
  std::set<std::string> raised;
  for (const char* folder : {"lib", "manipulations"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path(folder))) {
      if (entry.is_regular_file()) add_names(entry.path(), raising, raised);
    }
  }
  add_names(source_path("lib/selection/donor_pool.cpp"), std::regex(R"re("donor_[a-z_]+")re"), raised);
  CHECK(raised.size() > 20);
  for (const std::string& flag : raised) CHECK_MESSAGE(flag_meanings().contains(flag), flag);
}

}  // namespace
}  // namespace stimforge::test
