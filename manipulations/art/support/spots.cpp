#include "stimforge/manipulations/art/support/spots.hpp"

#include <array>
#include <numbers>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/angles.hpp"
#include "stimforge/manipulations/art/support/field.hpp"

namespace stimforge::art {
namespace {

constexpr std::size_t most_spots = 6;
constexpr int rays = 12;
constexpr int ray_length = 9;

struct Spot {
  /// The least rise in tone along any ray from it.
  float contrast;
  PenLine dot;
};

Spot spot_at(const cv::Mat1f& tone, cv::Point2f centre, const std::array<cv::Point2f, rays>& directions,
             float least_contrast) {
  const float floor = nearest(tone, centre);
  Spot spot{INFINITY, {}};
  for (const cv::Point2f direction : directions) {
    float rise = 0;
    for (int step = 3; step <= ray_length; step += 2)
      rise = std::max(rise, nearest(tone, centre + direction * step) - floor);
    spot.contrast = std::min(spot.contrast, rise);
    if (spot.contrast < least_contrast) return spot;
  }
  // The dot takes the length, width and slant of the spot's darker half.
  Curve rim;
  for (const cv::Point2f direction : directions) {
    float reach = 1;
    while (reach < ray_length && sample(tone, centre + direction * reach) < floor + 0.55F * spot.contrast)
      reach += 0.5F;
    rim.push_back(centre + direction * reach);
  }
  const cv::RotatedRect box = cv::minAreaRect(rim);
  const auto [width, length] = std::minmax(box.size.width, box.size.height);
  const float angle = to_radians(box.angle + (box.size.width < box.size.height ? 90 : 0));
  const cv::Point2f half = cv::Point2f(std::cos(angle), std::sin(angle)) * (length / 2 - 0.3F * width);
  spot.dot = {{box.center - half, box.center, box.center + half}, {0.6F * width, width, 0.6F * width}};
  return spot;
}

}  // namespace

std::vector<PenLine> dark_spots(const Subject& subject, const cv::Mat1f& smooth_tone, float least_contrast) {
  std::array<cv::Point2f, rays> directions;
  for (int ray = 0; ray < rays; ++ray) {
    const double angle = 2 * std::numbers::pi * ray / rays;
    directions[ray] = cv::Point2f(std::cos(angle), std::sin(angle));
  }
  cv::Mat1f darkest_near;
  cv::erode(smooth_tone, darkest_near, cv::Mat::ones(5, 5, CV_8U));
  std::vector<Spot> spots;
  const float* tones = smooth_tone[0];
  const float* darkest = darkest_near[0];
  for (int i = 0; i < smooth_tone.rows * smooth_tone.cols; ++i) {
    if (tones[i] > darkest[i] || subject.depth[0][i] < 4) continue;
    const cv::Point centre(i % smooth_tone.cols, i / smooth_tone.cols);
    Spot spot = spot_at(smooth_tone, centre, directions, least_contrast);
    if (spot.contrast >= least_contrast) spots.push_back(std::move(spot));
  }
  std::ranges::stable_sort(spots, std::greater{}, &Spot::contrast);
  // Where there are many, they are texture, and only those that stand out from it count.
  const float bar = spots.size() > most_spots ? 1.2F * spots[most_spots].contrast : 0;
  std::vector<PenLine> dots;
  for (Spot& spot : spots) {
    if (spot.contrast > bar) dots.push_back(std::move(spot.dot));
  }
  return dots;
}

}  // namespace stimforge::art
