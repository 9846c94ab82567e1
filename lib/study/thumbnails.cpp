#include "stimforge/study/thumbnails.hpp"

#include <set>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/stats/parallel.hpp"
#include "stimforge/study/jpeg_address.hpp"

namespace stimforge::analysis {
namespace {

constexpr double largest_side = 192;
constexpr double smallest_side = 48;
constexpr double pixels_in_page = 40e6;

std::string reduced(const cv::Mat& image, double side) {
  const double scale = std::min(1.0, side / std::max(image.rows, image.cols));
  cv::Mat small;
  cv::resize(image, small, {cvCeil(image.cols * scale), cvCeil(image.rows * scale)}, 0, 0, cv::INTER_AREA);
  return jpeg_address(to_bytes(small));
}

Indices stimuli_shown(const std::vector<Section>& sections) {
  std::set<int> shown;
  for (const Section& section : sections) {
    for (const Figure& figure : section.figures) {
      for (const Panel& panel : figure.panels) {
        for (const Series& series : panel.series) {
          for (const Mark& mark : series.marks) shown.insert(mark.stimulus);
        }
      }
    }
  }
  return {shown.lower_bound(0), shown.end()};
}

}  // namespace

std::string thumbnail(const cv::Mat& image) { return reduced(image, largest_side); }

Pictures thumbnails(const Imageset& set, const std::vector<Section>& sections) {
  const Indices shown = stimuli_shown(sections);
  const double side = std::clamp(std::sqrt(pixels_in_page / shown.size()), smallest_side, largest_side);
  Pictures pictures(set.size());
  in_parallel(shown.size(), [&](int i) {
    pictures[shown[i]] = reduced(read_image(set.image_path(shown[i])).pixels, side);
  });
  return pictures;
}

}  // namespace stimforge::analysis
