#include "stimforge/manipulations/geometry/support/affine.hpp"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/geometry/support/sampling.hpp"

namespace stimforge::geometry {
namespace {

cv::Mat surrounded(const Layer& layer, int margin) {
  cv::Mat pixels;
  cv::copyMakeBorder(layer.pixels, pixels, margin, margin, margin, margin,
                     cv::BORDER_CONSTANT | cv::BORDER_ISOLATED, cv::Scalar::all(layer.beyond));
  return pixels;
}

class Affine : public Warp {
 public:
  Affine(const Motion& motion, cv::Size frame)
      : linear_(motion.linear), shift_(motion.to - linear_ * motion.from), frame_({}, frame) {
    keeps_grid_ =
        std::ranges::all_of(linear_.val, [](double value) { return value == 0 || std::abs(value) == 1; });
    if (keeps_grid_) shift_ = {std::floor(shift_.x + 0.5), std::floor(shift_.y + 0.5)};
  }

  [[nodiscard]] cv::Point2d operator()(cv::Point2d point) const { return linear_ * point + shift_; }

  [[nodiscard]] cv::Rect2d around(const cv::Rect2d& area) const {
    const cv::Size2d size(std::abs(linear_(0, 0)) * area.width + std::abs(linear_(0, 1)) * area.height,
                          std::abs(linear_(1, 0)) * area.width + std::abs(linear_(1, 1)) * area.height);
    return {(*this)(centre_of(area)) - cv::Point2d(size) / 2, size};
  }

  [[nodiscard]] cv::Rect reach(const cv::Rect& area) const override {
    const double spill = keeps_grid_ ? 0 : 2 + cv::norm(linear_.col(0));
    const cv::Rect2d landed = around(area);
    return cv::Rect2d(landed.x - spill, landed.y - spill, landed.width + 2 * spill,
                      landed.height + 2 * spill) &
           cv::Rect2d(frame_);
  }

  [[nodiscard]] cv::Mat carry(const Layer& layer, const cv::Rect& target, Filter filter) const override {
    if (keeps_grid_) return permuted(layer, target);
    const bool is_zoom = linear_(0, 1) == 0 && linear_(1, 0) == 0;
    return is_zoom ? zoomed(layer, target, filter) : turned(layer, target, filter);
  }

 private:
  [[nodiscard]] cv::Mat permuted(const Layer& layer, const cv::Rect& target) const {
    cv::Mat pixels = layer.pixels;
    if (linear_(0, 0) == 0) pixels = cv::Mat(pixels.t());
    const bool flips_x = linear_(0, 0) + linear_(0, 1) < 0;
    const bool flips_y = linear_(1, 0) + linear_(1, 1) < 0;
    if (flips_x || flips_y) {
      cv::Mat flipped;
      const int around_y_or_both = flips_y ? -1 : 1;
      cv::flip(pixels, flipped, flips_x ? around_y_or_both : 0);
      pixels = flipped;
    }
    const cv::Rect landed = around(cv::Rect(layer.origin, layer.pixels.size()));
    if (landed == target) return pixels;
    cv::Mat result = flat_image(target.size(), pixels.type(), layer.beyond);
    const cv::Rect common = landed & target;
    if (!common.empty()) pixels(common - landed.tl()).copyTo(result(common - target.tl()));
    return result;
  }

  [[nodiscard]] cv::Mat zoomed(const Layer& layer, const cv::Rect& target, Filter filter) const {
    const double zoom = linear_(0, 0);
    const cv::Point2d corner =
        (cv::Point2d(target.tl()) - shift_) / zoom - cv::Point2d(layer.origin - cv::Point(1, 1));
    return resample(surrounded(layer, 1), {corner, cv::Size2d(target.size()) / zoom}, target.size(), filter);
  }

  [[nodiscard]] cv::Mat turned(const Layer& layer, const cv::Rect& target, Filter filter) const {
    constexpr int margin = 4;
    // Bands this tall keep a slanted line's pixels in the cache.
    constexpr int band = 32;
    const cv::Mat source = to_float(surrounded(layer, margin));
    const cv::Matx22d back = linear_.inv();
    const cv::Point2d half(0.5, 0.5);
    const cv::Point2d corner = back * (cv::Point2d(target.tl()) + half - shift_) - half -
                               cv::Point2d(layer.origin - cv::Point(margin, margin));
    const cv::Point2f step = back * cv::Point2d(1, 0);
    cv::Mat result = filter == Filter::tent ? flat_image(target.size(), source.type(), 0)
                                            : cv::Mat(target.size(), source.type());
    Points points;
    for (int top = 0; top < target.height; top += band) {
      for (int x = 0; x < target.width; x += batch) {
        for (int y = top; y < std::min(top + band, target.height); ++y) {
          const cv::Point2f start = corner + back * cv::Point2d(x, y);
          for (int i = 0; i < batch; ++i) {
            points.x[i] = start.x + i * step.x;
            points.y[i] = start.y + i * step.y;
          }
          (filter == Filter::tent ? add_linear : read_cubic)(
              source, points, std::min(batch, target.width - x), result.ptr<float>(y, x));
        }
      }
    }
    return result;
  }

  cv::Matx22d linear_;
  cv::Point2d shift_;
  cv::Rect frame_;
  bool keeps_grid_;
};

}  // namespace

cv::Rect2d solid_box(const Scene& scene) {
  if (scene.box.empty()) return {};
  const cv::Rect solid = cv::boundingRect(scene.mask(scene.box) >= 128);
  return solid.empty() ? scene.box : solid + scene.box.tl();
}

cv::Point2d centre_of(const cv::Rect2d& rect) { return (rect.tl() + rect.br()) / 2; }

Motion about_centre(const cv::Matx22d& linear, const Scene& scene, const RegionMasks& region) {
  const cv::Point2d centre =
      region.region == Region::object ? centre_of(solid_box(scene)) : cv::Point2d(scene.image.size()) / 2;
  return {linear, centre, centre};
}

bool cuts_object(const Scene& scene, const RegionMasks& region, const Motion& motion) {
  if (region.region == Region::context || scene.box.empty()) return false;
  const Affine affine(motion, scene.image.size());
  const cv::Rect2d frame(cv::Rect({}, scene.image.size()));
  if (const cv::Rect2d landed = affine.around(scene.box); (landed & frame) == landed) return false;
  for (int y = scene.box.y; y < scene.box.br().y; ++y) {
    // The frame is convex, so a row's ends decide for all of it.
    const cv::Rect run = cv::boundingRect(scene.mask(cv::Rect(scene.box.x, y, scene.box.width, 1)) >= 128);
    if (run.empty()) continue;
    for (const double x : {run.x + 0.5, run.br().x - 0.5}) {
      if (!frame.contains(affine({scene.box.x + x, y + 0.5}))) return true;
    }
  }
  return false;
}

Scene moved(Scene scene, const RegionMasks& region, const Motion& motion, const MotionOptions& options) {
  if (cuts_object(scene, region, motion)) report_cut(scene, options.cut, "the frame");
  const Affine affine(motion, scene.image.size());
  return warped(std::move(scene), region, affine, options);
}

}  // namespace stimforge::geometry
