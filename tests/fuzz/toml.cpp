#include "fuzz/target.hpp"
#include "stimforge/io/toml_section.hpp"

void stimforge::test::fuzz(std::string_view input) {
  TomlSection::read(saved("recipe.toml", input)).finish();
}
