#include <cmath>

#include "stimforge/core/angles.hpp"
#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/random_rows.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/frequency/support/settle.hpp"
#include "stimforge/spectral/bins.hpp"
#include "stimforge/spectral/channels.hpp"
#include "stimforge/spectral/texture/extend.hpp"

namespace stimforge {
namespace {

struct ScramblePhaseOptions {
  double width = 180;
  Overflow overflow = Overflow::avoid;
};

/// For one block, shares of the width from -1 to 1.
std::vector<float> draw_shifts(const Bins& bins, int block, const Random& random) {
  std::vector<float> shifts(bins.count());
  fill_uniform(random.stream(block), shifts);
  // A real image needs opposite shifts at opposite frequencies, and these rows hold both.
  const auto [width, height] = bins.size();
  const Lanes counts = Spectrum::multiplicity(height, block);
  for (int lane = 0; lane < lanes; ++lane) {
    for (int x = 0; 2 * x <= width && counts[lane] == 1; ++x) {
      const int opposite = (width - x) % width;
      shifts[opposite * lanes + lane] = opposite == x ? 0 : -shifts[x * lanes + lane];
    }
  }
  return shifts;
}

STIMFORGE_VECTORISED void shift_phases(const float* shifts, float radians, int width, ComplexLanes* bins) {
  for (int x = 0; x < width; ++x) {
    STIMFORGE_EACH_LANE(lane) {
      const auto [cosine, sine] = unit_vector(radians * shifts[x * lanes + lane]);
      const float re = bins[x].re[lane];
      const float im = bins[x].im[lane];
      bins[x].re[lane] = cosine * re - sine * im;
      bins[x].im[lane] = sine * re + cosine * im;
    }
  }
}

Scene scramble_phase(Scene scene, const ScramblePhaseOptions& options, StepInputs& inputs) {
  if (options.width == 0) return scene;
  const cv::Rect& area = inputs.region.bounds;
  const cv::Mat& readable = inputs.region.readable;
  const cv::Mat patch = readable.empty() ? scene.image : extend_texture(scene.image(area), readable(area));
  std::vector<Plane> planes = planes_of(patch);
  const Bins bins(area.size());
  const auto fft = fft_for(area.size());
  const auto radians = static_cast<float>(to_radians(options.width));
  Spectrum spectrum;
  // All channels get the same shifts, which keeps the colours of the original.
  for (Plane& plane : planes) {
    fft->forward(plane, spectrum);
    for_each_part(area.size(), bins.blocks(), [&](int block) {
      shift_phases(draw_shifts(bins, block, inputs.random).data(), radians, area.width,
                   spectrum.block(block));
    });
    fft->inverse(spectrum, plane);
  }
  const cv::Mat scrambled = settled_scramble(std::move(planes), options.overflow, scene, patch);
  scene.image = with_patch(scene.image, area, scrambled);
  if (inputs.region.region == Region::context) scene.ground = scene.image;
  return scene;
}

}  // namespace

Operator declare_scramble_phase() {
  return Declaration<ScramblePhaseOptions>(
             "scramble_phase",
             "Shifts the phase of each Fourier component at random, and keeps its amplitude.", scramble_phase)
      .regions({Region::image, Region::object, Region::context})
      .random()
      .records({gain_column})
      .parameter("width", &ScramblePhaseOptions::width,
                 "Shifts run from minus this to plus this; 180 leaves nothing of the picture.",
                 {0, 180, "degrees"})
      .choice("overflow", &ScramblePhaseOptions::overflow, overflow_names,
              "If levels would leave 0 to 255: nudge the phases until they fit or, if that takes too much, "
              "lower the "
              "contrast; clip them; or stop. Lowering and clipping are flagged.")
      .example("scramble_phase region=context");
}

}  // namespace stimforge
