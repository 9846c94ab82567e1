#include "fuzz/target.hpp"
#include "stimforge/dataset/labels/class_list.hpp"
#include "stimforge/dataset/labels/yolo.hpp"
#include "stimforge/io/image.hpp"

/// The first byte says what the rest is.
void stimforge::test::fuzz(std::string_view input) {
  if (input.empty()) return;
  const std::string_view text = input.substr(1);
  if (input[0] == 'y' || input[0] == 'c' || input[0] == 't') {
    const char* name = input[0] == 'y' ? "data.yaml" : input[0] == 'c' ? "classes.csv" : "classes.txt";
    require(!read_class_list(saved(name, text)).by_number.empty());
    return;
  }
  static const Path photo = saved("yolo/images/a.png", encode_png(cv::Mat::eye(40, 50, CV_8UC1)));
  const Dataset dataset = read_yolo(saved("yolo/labels/a.txt", text).parent_path(), {}, photo.parent_path());
  for (const Instance& instance : dataset.instances) require(dataset.outline(instance).area() <= 40 * 50);
}
