#include "fuzz/target.hpp"
#include "stimforge/arrays/read.hpp"

void stimforge::test::fuzz(std::string_view input) {
  const analysis::Array array = analysis::read_array(saved("array.npy", input));
  require(array.numbers().size() == array.rows() * array.columns());
}
