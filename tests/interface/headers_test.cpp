#include <regex>
#include <set>

#include "stimforge/io/file.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

std::set<std::string> includes_of(const Path& file) {
  const std::string text = read_text(file);
  const std::regex line(R"(#include ["<]([^">]+))");
  return {std::sregex_token_iterator(text.begin(), text.end(), line, 1), std::sregex_token_iterator()};
}

TEST_CASE("the public headers are at most 50, need no hidden one, and are all in the manual") {
  const std::set<std::string> headers = includes_of(source_path("lib/stimforge.hpp"));
  // The umbrella is one of them.
  CHECK(headers.size() + 1 <= 50);
  const std::string manual = read_text(source_path("docs/cpp.md"));
  for (const std::string& header : headers) {
    const std::string name = header.substr(header.find('/') + 1);
    check_mentions(manual, {'`' + name + '`'});
    for (const std::string& included :
         includes_of(source_path(name.starts_with("manipulations/") ? name : "lib/" + name))) {
      const bool is_standard = included.find_first_of("/.") == std::string::npos;
      CHECK_MESSAGE((is_standard || headers.contains(included) || included.starts_with("opencv2/") ||
                     included.starts_with("fmt/")),
                    name, " includes ", included);
    }
  }
  // The release's manual and example showed these.
  for (const std::string name : {"core/error", "core/pixels", "imageset/generate", "imageset/recipe_file",
                                 "manipulations/builtin", "operator/operator"})
    CHECK(headers.contains("stimforge/" + name + ".hpp"));
}

}  // namespace
}  // namespace stimforge::test
