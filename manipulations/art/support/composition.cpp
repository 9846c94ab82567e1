#include "stimforge/manipulations/art/support/composition.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/art/support/color.hpp"
#include "stimforge/manipulations/art/support/field.hpp"
#include "stimforge/manipulations/art/support/halve.hpp"

namespace stimforge::art {

namespace {

constexpr float most_gain = 1.35F;
constexpr Saturation saturation{1.3F, 1.25F};

/// At a quarter of the resolution.
cv::Mat1f broad_lightness(const Subject& subject) {
  return gaussian_blur(halved(halved(with_channels(subject.colors, 1))), 2.5);
}

/// Painters call it counterchange: the setting turns darker behind a light object, and lighter behind a dark
/// one.
void set_back(Subject& setting, const Subject& object, float emphasis) {
  constexpr float wanted_contrast = 60;
  const cv::Mat1f distance = halved(halved(setting.depth));
  const cv::Mat1b beside = (distance > 0) & (distance < 8);
  const cv::Mat1f own = broad_lightness(object);
  const cv::Mat1f lead = own - broad_lightness(setting);
  // One direction all round, or it would look like a stain. Near black there is no room to go darker.
  const float sign = cv::mean(lead, beside)[0] + 0.4 * (cv::mean(own, beside)[0] - 110) > 0 ? 1 : -1;
  cv::Mat1f push(lead.size());
  for (int i = 0, end = pixel_count(push); i < end; ++i) {
    const float contrast = sign * lead(i);
    const float need = std::min(ramp(contrast, wanted_contrast, 0), ramp(contrast, -wanted_contrast, -20));
    push(i) = -sign * emphasis * 0.9F * wanted_contrast * need * ramp(distance(i), 130, 10);
  }
  cv::resize(gaussian_blur(push, 5), push, setting.colors.size());

  const float calm = std::min(0.3F * emphasis, 1.0F);
  cv::addWeighted(setting.colors, 1 - calm, gaussian_blur(setting.colors, 20), calm, 0, setting.colors);
  for (int i = 0, end = pixel_count(push); i < end; ++i) {
    cv::Vec3f& color = setting.colors[0][i];
    // Partly a gain, which keeps the colour, and partly an offset, which moves black too.
    const float gain = 1 + push[0][i] / ((color[0] + color[1] + color[2]) / 3 + 40);
    for (float& channel : color.val) channel = std::clamp((channel + 40) * gain - 40, 0.0F, 255.0F);
  }
}

}  // namespace

Composition::Composition(const Scene& scene, const RegionMasks& region, double zoom, float emphasis)
    : sheet_(padded(region.bounds, cvCeil(2 / zoom), scene.image.size()), zoom) {
  if (region.region != Region::image) {
    parts_ = {{whole_subject(sheet_, scene.image, region.readable), region.region == Region::object}};
    parts_[0].subject.reshape(sheet_.to_working(region.weight(sheet_.bounds())) > 0);
  } else if (scene.mask.empty()) {
    parts_ = {{whole_subject(sheet_, scene.image), true}};
  } else {
    parts_ = {{whole_subject(sheet_, scene.image, scene.mask == 0), false},
              {object_subject(sheet_, scene), true}};
    parts_[0].subject.reshape(~parts_[1].subject.shape);
  }

  // A region keeps the photo's exposure, or it would stand out from the rest for a second reason.
  if (region.region != Region::image) return;
  // One exposure for both parts keeps the contrast between them.
  cv::Mat3f whole = parts_.front().subject.colors.clone();
  parts_.back().subject.colors.copyTo(whole, parts_.back().subject.shape);
  const Exposure exposure =
      exposure_for(whole, parts_.front().subject.shape | parts_.back().subject.shape, most_gain);
  for (Part& part : parts_) part.subject.colors = brightened(part.subject.colors, exposure, saturation);
  if (parts_.size() > 1 && emphasis > 0 && !parts_[1].subject.outline.empty()) {
    set_back(parts_[0].subject, parts_[1].subject, emphasis);
  }
}

Scene Composition::finished(Scene scene, const cv::Mat& canvas, const cv::Mat1f& front_cover) const {
  scene.image = scene.image.clone();
  with_channels(sheet_.to_image(canvas), scene.image.channels()).copyTo(scene.image(sheet_.bounds()));
  if (parts_.size() > 1) sheet_.set_mask(scene, front_cover);
  // Unless the object alone changed, the old ground is no longer what lies behind it.
  if (parts_.size() > 1 || !parts_[0].is_object) scene.ground.release();
  return scene;
}

}  // namespace stimforge::art
