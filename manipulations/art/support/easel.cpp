#include "stimforge/manipulations/art/support/easel.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/grain.hpp"

namespace stimforge::art {
namespace {

/// One long row of bristles, of which each stroke takes a stretch.
constexpr int bristle_samples = 8192;
constexpr int samples_per_bristle = 16;
constexpr int widest_stretch = 1024;

struct Planes {
  float* red;
  float* green;
  float* blue;
  float* height;
  float* cover;
  cv::Size size;
};

/// The stroke is in canvas pixels here, with `scale` of them to a working pixel.
STIMFORGE_VECTORISED void lay_paint(const BrushStroke& stroke, float scale, const float* bristles,
                                    const Planes planes) {
  const Arc arc = stroke.arc;
  const float radius = stroke.radius;
  const float reach = radius + 0.5F;
  const float bristle_width = 1.3F * scale + 0.07F * radius;
  const float pitch = std::min(samples_per_bristle / bristle_width, widest_stretch / reach);
  const float first = widest_stretch + stroke.bristles[0] * (bristle_samples - 2 * widest_stretch - 1);
  const float last = widest_stretch + stroke.bristles[1] * (bristle_samples - 2 * widest_stretch - 1);
  const float thickness = std::min(0.45F + 0.1F * radius / scale, 1.2F);
  const float cover = stroke.is_object ? 1 : 0;
  const float per_radius = 1 / radius;
  const float red = stroke.color[0], green = stroke.color[1], blue = stroke.color[2];
  const float red_streak = stroke.streak[0], green_streak = stroke.streak[1], blue_streak = stroke.streak[2];

  const ArcSpans spans(arc, reach, planes.size);
  for (int y = spans.rows().start; y < spans.rows().end; ++y) {
    const cv::Range columns = spans.columns(y);
    const int row = y * planes.size.width;
#pragma omp simd
    for (int x = columns.start; x < columns.end; ++x) {
      const float along = arc.place_of(x, y).along;
      const float across = arc.place_of(x, y).across;
      const float offset = (across < -reach ? -reach : across > reach ? reach : across) * pitch;
      const float progress = saturate(0.5F + 0.5F * along);
      const float bristle = bristles[static_cast<int>(first + offset)] * (1 - progress) +
                            bristles[static_cast<int>(last + offset)] * progress;
      const float side = across * per_radius;
      // The brush lands round, narrows as it goes, and lifts bristle by bristle.
      const float in_side = radius * (1 - 0.35F * progress * progress * progress) - std::abs(across);
      const float in_head =
          (1 + along) * arc.half_length - radius * (0.7F * side * side + 0.15F - 0.06F * bristle);
      const float in_tail =
          (1 - along) * arc.half_length - radius * (0.5F * side * side + 0.5F - 0.35F * bristle);
      const float share =
          saturate(in_side + 0.5F) * saturate(in_head) * saturate(in_tail * 1.6F * per_radius) * 0.95F;
      const int i = row + x;
      planes.red[i] += share * (red + red_streak * bristle - planes.red[i]);
      planes.green[i] += share * (green + green_streak * bristle - planes.green[i]);
      planes.blue[i] += share * (blue + blue_streak * bristle - planes.blue[i]);
      planes.height[i] +=
          share *
          (thickness * (1.6F - 1.4F * progress + 0.45F * bristle + 0.6F * side * side) - planes.height[i]);
      planes.cover[i] += saturate(share * (1 / 0.95F)) * (cover - planes.cover[i]);
    }
  }
}

}  // namespace

Easel::Easel(const Sheet& sheet, const cv::Mat3f& underpainting, const Random& random)
    : sheet_(sheet),
      height_(underpainting.size(), 0.0F),
      object_cover_(underpainting.size(), 0.0F),
      bristles_(cv::min(cv::max(noise({bristle_samples, 1}, samples_per_bristle, random), -2), 2)) {
  for (int channel = 0; channel < 3; ++channel) cv::extractChannel(underpainting, rgb_[channel], channel);
}

void Easel::paint(const BrushStroke& stroke) {
  BrushStroke scaled = stroke;
  scaled.arc.half_length += stroke.radius;
  scaled.arc = scaled.arc.on_canvas(sheet_);
  scaled.radius *= sheet_.scale();
  lay_paint(scaled, sheet_.scale(), bristles_[0],
            {rgb_[0][0], rgb_[1][0], rgb_[2][0], height_[0], object_cover_[0], height_.size()});
}

cv::Mat3f Easel::lit(float relief) const {
  cv::Mat1f slope;
  const cv::Matx33f rise_from_light(-1, -1, 0, -1, 0, 1, 0, 1, 1);
  cv::filter2D(gaussian_blur(height_, 0.5 * sheet_.scale()), slope, CV_32F,
               rise_from_light * (sheet_.scale() / 6), {-1, -1}, 0, cv::BORDER_REPLICATE);
  cv::Mat3f result(height_.size());
  for (int i = 0, end = pixel_count(result); i < end; ++i) {
    const float light = relief * slope[0][i];
    // Part scales the colour, as shading does; part is gloss, which shows on black too.
    for (int c = 0; c < 3; ++c)
      result[0][i][c] = std::clamp(rgb_[c][0][i] * (1 + 0.1F * light) + 11 * light, 0.0F, 255.0F);
  }
  return result;
}

}  // namespace stimforge::art
