#include "stimforge/manipulations/art/support/cels.hpp"

#include <opencv2/imgproc.hpp>

#include "stimforge/core/fast_math.hpp"
#include "stimforge/core/gaussian.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/simd.hpp"
#include "stimforge/manipulations/art/support/field.hpp"

namespace stimforge::art {
namespace {

STIMFORGE_VECTORISED void rank_votes(const float* votes, uchar label, int count, float* __restrict best,
                                     float* __restrict second, uchar* __restrict winner,
                                     uchar* __restrict runner_up) {
  for (int i = 0; i < count; ++i) {
    const uchar loser = votes[i] > best[i] ? winner[i] : label;
    const float lost = std::min(votes[i], best[i]);
    winner[i] = votes[i] > best[i] ? label : winner[i];
    best[i] = std::max(votes[i], best[i]);
    runner_up[i] = lost > second[i] ? loser : runner_up[i];
    second[i] = std::max(lost, second[i]);
  }
}

/// The two labels with the most votes at each pixel.
struct Election {
  cv::Mat1f best;
  cv::Mat1f second;
  cv::Mat1b winner;
  cv::Mat1b runner_up;

  explicit Election(cv::Size size)
      : best(size, 0.0F), second(size, 0.0F), winner(size, 0), runner_up(size, 0) {}

  void count(const cv::Mat1f& votes, int label) {
    rank_votes(votes[0], label, pixel_count(votes), best[0], second[0], winner[0], runner_up[0]);
  }
};

cv::Mat1f votes_for(const cv::Mat1b& labels, int label, double sigma) {
  return gaussian_blur(to_float(labels == label), sigma);
}

/// Borders between similar colours are shading, and become broad curves. Those between contrasting colours
/// are markings, and stay: a pixel may take only a colour near its own.
cv::Mat1b with_broad_shading(const Palette& palette, const cv::Mat1b& labels) {
  Election election(labels.size());
  for (int label = 0; label < std::ssize(palette.colors); ++label) {
    cv::Mat1f likeness(1, 256, 0.0F);
    for (int own = 0; own < std::ssize(palette.colors); ++own) {
      // A step in lightness draws a stripe or a wheel; one in hue alone is more often mottling.
      const cv::Vec3f step = palette.positions[own] - palette.positions[label];
      likeness(own) = ramp(cv::norm(step.mul({2, 0.75F, 0.75F})), 62, 30);
    }
    cv::Mat1f allowed;
    cv::LUT(labels, likeness, allowed);
    election.count(votes_for(labels, label, 4).mul(allowed), label);
  }
  return election.winner;
}

/// Gives each patch that is small, for its contrast, the colour of its most similar neighbour.
void absorb_specks(const Palette& palette, cv::Mat1b& labels) {
  const cv::Rect frame({}, labels.size());
  cv::Mat1b seen(labels.size(), 0);
  std::vector<cv::Point> patch;
  for (int start = 0; start < frame.area(); ++start) {
    if (seen[0][start] != 0) continue;
    const int label = labels[0][start];
    std::vector<int> shared_border(palette.colors.size());
    seen[0][start] = 1;
    patch = {{start % frame.width, start / frame.width}};
    for (std::size_t next = 0; next < patch.size(); ++next) {
      for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const cv::Point pixel = patch[next] + step;
        if (!frame.contains(pixel)) continue;
        if (labels(pixel) != label) {
          ++shared_border[labels(pixel)];
        } else if (std::exchange(seen(pixel), 1) == 0) {
          patch.push_back(pixel);
        }
      }
    }
    const auto contrast = [&](int other) {
      return cv::norm(palette.positions[other] - palette.positions[label]);
    };
    int host = label;
    double best = 0;
    for (int other = 0; other < std::ssize(shared_border); ++other) {
      const double fit = shared_border[other] / (contrast(other) + 1);
      if (fit > best) std::tie(best, host) = std::pair(fit, other);
    }
    if (static_cast<double>(patch.size()) * std::pow(contrast(host) / 20, 2.5) > 380) continue;
    for (const cv::Point pixel : patch) labels(pixel) = host;
  }
}

}  // namespace

cv::Mat3f paint_cels(const Palette& palette, const Sheet& sheet) {
  cv::Mat1b labels = with_broad_shading(palette, with_broad_shading(palette, palette.labels));
  absorb_specks(palette, labels);

  constexpr float sigma = 1.3F;
  Election election(sheet.canvas_size());
  for (int label = 0; label < std::ssize(palette.colors); ++label) {
    election.count(sheet.to_canvas(votes_for(labels, label, sigma)), label);
  }
  // Across a border the winner's lead changes by this much a pixel, so the lead gives the distance to it.
  const float slope = 2 * 255 / (2.5F * sigma * sheet.scale());
  cv::Mat3f canvas(sheet.canvas_size());
  for (int i = 0, end = pixel_count(canvas); i < end; ++i) {
    const float share = saturate(0.5F + (election.best[0][i] - election.second[0][i]) / slope);
    canvas[0][i] = palette.colors[election.winner[0][i]] * share +
                   palette.colors[election.runner_up[0][i]] * (1 - share);
  }
  return canvas;
}

}  // namespace stimforge::art
