#include "stimforge/manipulations/art/support/palette.hpp"

#include <algorithm>
#include <cmath>

#include "stimforge/manipulations/art/support/color.hpp"

namespace stimforge::art {
namespace {

constexpr float chroma_weight = 1.5F;
/// Colours closer than this would read as a gradient's bands, so they merge.
constexpr float least_difference = 16;

/// A pixel, or the mean of `count` pixels.
struct Swatch {
  cv::Vec3f position;
  cv::Vec3f color;
  float count = 0;

  void absorb(const Swatch& other) {
    count += other.count;
    position += (other.position - position) * (other.count / count);
    color += (other.color - color) * (other.count / count);
  }
};

float squared_distance(const cv::Vec3f& a, const cv::Vec3f& b) { return (a - b).dot(a - b); }

int nearest_to(const cv::Vec3f& position, const std::vector<Swatch>& swatches) {
  int best = 0;
  float least = squared_distance(position, swatches[0].position);
  for (int i = 1; i < std::ssize(swatches); ++i) {
    const float distance = squared_distance(position, swatches[i].position);
    best = distance < least ? i : best;
    least = std::min(distance, least);
  }
  return best;
}

/// One of Lloyd's steps. cv::kmeans would seed itself from a global generator.
std::vector<Swatch> recentred(const std::vector<Swatch>& centres, const std::vector<Swatch>& samples) {
  std::vector<Swatch> means(centres.size());
  for (const Swatch& sample : samples) means[nearest_to(sample.position, centres)].absorb(sample);
  std::erase_if(means, [](const Swatch& mean) { return mean.count == 0; });
  return means;
}

/// Starts from the most distinct colours, so that a small beak or comb gets its own.
std::vector<Swatch> spread_centres(const std::vector<Swatch>& samples, int count) {
  std::vector<Swatch> centres = recentred({samples.front()}, samples);
  std::vector<float> distances(samples.size(), 1e9F);
  while (std::ssize(centres) < count) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      distances[i] = std::min(distances[i], squared_distance(samples[i].position, centres.back().position));
    }
    centres.push_back(samples[std::ranges::max_element(distances) - distances.begin()]);
  }
  return centres;
}

/// Merges the pair that matters least, if there are too many colours or two are alike.
bool merge_a_pair(std::vector<Swatch>& centres, int most_colors) {
  const bool too_many = std::ssize(centres) > most_colors;
  float least = INFINITY;
  std::pair<int, int> pair;
  for (int a = 0; a < std::ssize(centres); ++a) {
    for (int b = 0; b < a; ++b) {
      const float distance = std::sqrt(squared_distance(centres[a].position, centres[b].position));
      const float cost = distance * std::pow(std::min(centres[a].count, centres[b].count), 0.25F);
      if ((too_many || distance < least_difference) && cost < least) {
        least = cost;
        pair = {a, b};
      }
    }
  }
  if (std::isinf(least)) return false;
  centres[pair.second].absorb(centres[pair.first]);
  centres.erase(centres.begin() + pair.first);
  return true;
}

}  // namespace

Palette find_palette(const cv::Mat3b& rgb, const cv::Mat1b& shape, int most_colors) {
  const auto lab = lab_planes(rgb);
  const auto pixel = [&](int i) {
    return Swatch{{lab[0][0][i], chroma_weight * lab[1][0][i], chroma_weight * lab[2][0][i]}, rgb[0][i], 1};
  };
  const int count = static_cast<int>(rgb.total());
  const int stride = 1 + cv::countNonZero(shape) / 3000;
  std::vector<Swatch> samples;
  for (int i = 0, seen = 0; i < count; ++i) {
    if (shape[0][i] != 0 && seen++ % stride == 0) samples.push_back(pixel(i));
  }
  if (samples.empty()) samples.push_back(pixel(count / 2));

  std::vector<Swatch> centres = spread_centres(samples, most_colors + 5);
  for (int step = 0; step < 6; ++step) centres = recentred(centres, samples);
  while (merge_a_pair(centres, most_colors)) centres = recentred(centres, samples);

  Palette palette{{}, {}, cv::Mat1b(rgb.size())};
  for (const Swatch& centre : centres) {
    palette.colors.push_back(centre.color);
    palette.positions.push_back(centre.position);
  }
  for (int i = 0; i < count; ++i) palette.labels[0][i] = nearest_to(pixel(i).position, centres);
  return palette;
}

}  // namespace stimforge::art
