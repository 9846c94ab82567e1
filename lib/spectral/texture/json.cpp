#include <cmath>
#include <numeric>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/spectral/texture/bands.hpp"
#include "stimforge/spectral/texture/model.hpp"

namespace stimforge {
namespace {

using Json = nlohmann::ordered_json;

/// A row-major array that starts as zeros. NaN is written as null.
class Field {
 public:
  Field(std::vector<int> shape, std::vector<std::string> index)
      : shape_(std::move(shape)),
        index_(std::move(index)),
        data_(std::reduce(shape_.begin(), shape_.end(), 1, std::multiplies())) {}

  /// Into the top left corner of the last two axes, at the given position along those before.
  void set(std::size_t position, const cv::Mat1d& block) {
    if (block.empty()) return;
    const int rows = shape_[shape_.size() - 2];
    const cv::Mat1d slice(rows, shape_.back(), data_.data() + position * rows * shape_.back());
    block.copyTo(slice(cv::Rect({}, block.size())));
  }
  double& operator[](std::size_t index) { return data_[index]; }
  [[nodiscard]] Json json() const { return {{"shape", shape_}, {"index", index_}, {"data", data_}}; }

 private:
  std::vector<int> shape_;
  std::vector<std::string> index_;
  std::vector<double> data_;
};

/// The original divides the variance by one less than the count, and the higher moments by that variance.
Field pixel_field(const TextureStatistics& texture) {
  const auto& [moments, range] = texture.pixels.front();
  const double correction = texture.size.area() / (texture.size.area() - 1.0);
  const double defined = moments.variance > 0 ? 1 : std::nan("");
  const std::array<double, 6> values = {moments.mean,
                                        moments.variance * correction,
                                        defined * moments.skew / std::pow(correction, 1.5),
                                        defined * moments.kurtosis / (correction * correction),
                                        range.least,
                                        range.most};
  Field field({6}, {"mean,variance,skew,kurtosis,min,max"});
  for (std::size_t i = 0; i < values.size(); ++i) field[i] = values[i];
  return field;
}

}  // namespace

std::string texture_json(const TextureStatistics& texture, const std::string& image_name) {
  if (!texture.color_basis.empty()) fail("only a gray texture's statistics can be written as JSON");
  const auto [scales, orientations, neighborhood] = texture.shape;
  const int wide = std::max(2 * orientations, Bands::residual_copies);
  Field shapes({scales + 1, 2}, {"level", "skew,kurtosis"});
  Field lowpass({scales + 1, neighborhood, neighborhood}, {"level", "dy+m", "dx+m"});
  Field magnitudes({scales, orientations, neighborhood, neighborhood},
                   {"level", "orientation", "dy+m", "dx+m"});
  Field means({scales * orientations + 2}, {"highpass, then 1+level*K+orientation, then lowpass"});
  Field cousins({scales + 1, orientations, orientations}, {"level", "orientation", "orientation"});
  Field parents({scales, orientations, orientations}, {"level", "orientation", "parent orientation"});
  Field real_cousins({scales + 1, wide, wide}, {"level", "orientation", "orientation"});
  Field real_parents({scales, wide, wide}, {"level", "orientation", "parent channel"});

  const TextureStatistics::Channel& channel = texture.channels.front();
  for (int s = 0; s <= scales; ++s) {
    shapes[2 * s] = channel.lowpass[s].skew;
    shapes[2 * s + 1] = channel.lowpass[s].kurtosis;
    lowpass.set(s, channel.lowpass[s].autocorrelation);
  }
  for (int s = 0; s < scales; ++s) {
    const TextureStatistics::Level& level = texture.levels[s];
    for (int k = 0; k < orientations; ++k) {
      magnitudes.set(s * orientations + k, level.magnitude_autocorrelations[k]);
      means[1 + s * orientations + k] = level.magnitude_means[k];
    }
    cousins.set(s, level.magnitude_covariance);
    parents.set(s, level.magnitude_parents);
    real_cousins.set(s, level.real_covariance);
    real_parents.set(s, level.real_parents);
  }
  means[0] = channel.highpass_magnitude;
  means[scales * orientations + 1] = channel.residual_magnitude;
  // The original divides these sums by the residual's own size, a quarter of theirs.
  real_cousins.set(scales, cv::Mat(4 * texture.residual_covariance));

  Field highpass({}, {});
  highpass[0] = channel.highpass_variance;

  const Json fields = {{"pixelStats", pixel_field(texture).json()},
                       {"pixelLPStats", shapes.json()},
                       {"autoCorrReal", lowpass.json()},
                       {"autoCorrMag", magnitudes.json()},
                       {"magMeans", means.json()},
                       {"cousinMagCorr", cousins.json()},
                       {"parentMagCorr", parents.json()},
                       {"cousinRealCorr", real_cousins.json()},
                       {"parentRealCorr", real_parents.json()},
                       {"varianceHPR", highpass.json()}};
  const Json document = {{"image", image_name},         {"height", texture.size.height},
                         {"width", texture.size.width}, {"N", scales},
                         {"K", orientations},           {"Na", neighborhood},
                         {"statistics", fields}};
  return document.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace stimforge
