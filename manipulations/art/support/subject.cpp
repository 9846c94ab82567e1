#include "stimforge/manipulations/art/support/subject.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/core/pull_push.hpp"
#include "stimforge/manipulations/art/support/distance.hpp"
#include "stimforge/manipulations/art/support/fringe.hpp"

namespace stimforge::art {
namespace {

constexpr float far_inside = 1000;
constexpr PullPushOptions from_close_by = {.closeness = 3};

/// `readable` has the size of the sheet's bounds. Other pixels go before resampling could spread them.
cv::Mat3f readable_colors(const Sheet& sheet, const cv::Mat& image, const cv::Mat& readable) {
  const cv::Mat part = image(sheet.bounds());
  if (readable.empty()) return with_channels(sheet.to_working(part).clone(), 3);
  const cv::Mat1f known = sheet.to_working(readable != 0) / 255;
  return with_channels(pull_push(sheet.to_working(only_where(part, readable)), known, from_close_by), 3);
}

}  // namespace

void Subject::reshape(const cv::Mat1b& new_shape) {
  shape = new_shape;
  depth = cv::Mat(cv::min(distance_to_zero(shape), far_inside));
}

Subject whole_subject(const Sheet& sheet, const cv::Mat& image, const cv::Mat& readable) {
  return {readable_colors(sheet, image, readable.empty() ? readable : readable(sheet.bounds())),
          cv::Mat1b(sheet.working_size(), 255),
          {},
          cv::Mat1f(sheet.working_size(), far_inside)};
}

Subject object_subject(const Sheet& sheet, const Scene& scene) {
  const cv::Mat mask = scene.mask(sheet.bounds());
  const cv::Mat1b annotated = sheet.to_working(mask) > 127.5;
  const cv::Mat3f colors = readable_colors(sheet, scene.image, mask == 255);

  Subject subject;
  subject.outline = without_fringe(trace_outline(annotated), annotated, colors);
  for (Curve& loop : subject.outline) loop = rounded(std::move(loop));
  subject.reshape(filled(subject.outline, annotated.size()));

  // The rim is still tinted by the background, so it is coloured from further in, where there is a further
  // in.
  cv::Mat deepest_near;
  cv::dilate(to_bytes(subject.depth), deepest_near, cv::Mat::ones(7, 7, CV_8U));
  const cv::Mat trusted = subject.shape & ((subject.depth > 2.5) | (deepest_near < 4));
  subject.colors = continue_smoothly(colors, trusted, from_close_by);
  return subject;
}

}  // namespace stimforge::art
