#include "fuzz/target.hpp"
#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/io/image.hpp"

void stimforge::test::fuzz(std::string_view input) {
  static const Path segments = saved("coco/1.png", encode_png(cv::Mat::eye(4, 5, CV_8UC1)));
  const Dataset dataset = read_coco(saved("coco.json", input), segments.parent_path());
  for (const Instance& instance : dataset.instances) {
    const Photo& photo = dataset.photo_of(instance);
    if (const auto path = dataset.locate(photo)) require(*path == segments);
    const cv::Rect box = dataset.outline(instance).box();
    require((box & cv::Rect({}, photo.size)) == box);
  }
}
