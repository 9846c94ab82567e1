#include "stimforge/manipulations/frequency/support/filter.hpp"

#include <cmath>

#include <opencv2/core.hpp>

#include "stimforge/core/pixels.hpp"
#include "stimforge/manipulations/color/support/planes.hpp"
#include "stimforge/manipulations/matching/support/moments.hpp"
#include "stimforge/spectral/texture/extend.hpp"

namespace stimforge {

Scene filtered(Scene scene, const FrequencyFilter& filter, const FilterOptions& options,
               const RegionMasks& region) {
  const cv::Size whole = scene.image.size();
  const bool wraps = options.borders == FilterBorders::wrap;
  const auto reach =
      static_cast<int>(std::min<double>(std::ceil(filter.reach), std::max(whole.width, whole.height)));
  const cv::Rect area = wraps ? cv::Rect({}, whole) : padded(region.bounds, reach, whole);
  const cv::Mat& readable = readable_pixels(region);
  std::vector<cv::Mat> channels =
      planes_of(readable.empty() ? scene.image(area) : continue_smoothly(scene.image(area), readable(area)));

  // Half a side of mirror image at each end makes the borders exact, whatever the reach.
  const auto length = [&](int side) {
    return 2 * reach >= side ? 2 * side : fast_fft_size({side + 2 * reach, 1}).width;
  };
  const Bins bins(wraps ? whole : cv::Size(length(area.width), length(area.height)));
  const cv::Size extra = bins.size() - area.size();
  const cv::Rect inner({extra.width / 2, extra.height / 2}, area.size());
  std::vector<cv::Mat1f> gains(bins.blocks());
  const RealFft fft(bins.size());
  Spectrum spectrum;
  cv::Scalar level;
  for (std::size_t i = 0; i < channels.size(); ++i) {
    cv::Mat mirrored;
    cv::copyMakeBorder(channels[i], mirrored, inner.y, extra.height - inner.y, inner.x, extra.width - inner.x,
                       cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
    Plane plane(mirrored);
    fft.forward(plane, spectrum);
    level[static_cast<int>(i)] = filter.level.value_or(spectrum.block(0)->re[0]);
    fft.inverse(
        bins.blocks(),
        [&](int block, ComplexLanes* line) {
          const cv::Mat1f own = gains[block].empty() ? filter.gains(bins, block) : gains[block];
          if (channels.size() > 1) gains[block] = own;
          multiply_bins(spectrum.block(block), own[0], bins.size().width, line);
          if (block == 0) line->re[0] = line->im[0] = 0;
        },
        plane);
    channels[i] = plane.to_mat()(inner);
  }
  return with_signal_in_range(std::move(scene), area, region, options.overflow, merged(channels), level);
}

}  // namespace stimforge
