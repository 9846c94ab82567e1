#include "stimforge/io/image.hpp"

#include "fuzz/target.hpp"
#include "stimforge/io/label_image.hpp"

void stimforge::test::fuzz(std::string_view input) {
  const Path path = saved("image", input);
  const cv::Size size = read_image_size(path);
  if (size.area() > 100'000) return;  // Only slower.
  require(decode_image(input).flattened().size() == size);
  require(read_mask(path).size() == size);
  read_label_image(path);
}
