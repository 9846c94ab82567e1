#include "stimforge/io/file.hpp"
#include "support/about.hpp"
#include "support/paths.hpp"

namespace stimforge::test {

TEST_CASE("a tolerance is a share of the value, however small that is") {
  for (const double size : {1e-9, 1.0, -1e9}) {
    CHECK(0.81 * size == about(size, 0.2));
    CHECK(0.79 * size != about(size, 0.2));
    CHECK(1.26 * size != about(size, 0.2));
  }
  CHECK(0 == about(0));
  CHECK(1e-20 != about(0));
}

TEST_CASE("tests compare through about(), and never with doctest's own loose tolerance") {
  const std::string banned = std::string("Appr") + "ox";
  for (const Path& file : std::filesystem::recursive_directory_iterator(source_path("tests"))) {
    if ((file.extension() != ".cpp" && file.extension() != ".hpp") || file.filename() == "about.hpp")
      continue;
    const std::string text = read_file(file);
    CHECK_MESSAGE(
        (text.find(banned + '(') == std::string::npos && text.find("::" + banned) == std::string::npos),
        file);
  }
}

}  // namespace stimforge::test
