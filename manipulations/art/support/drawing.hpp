#pragma once

#include <optional>

#include "stimforge/manipulations/art/support/pen.hpp"
#include "stimforge/manipulations/art/support/subject.hpp"

namespace stimforge::art {

/// The part that the styles on paper share: they draw the object alone, or the whole image if it has no mask.
class Drawing {
 public:
  Drawing(const Scene& scene, double zoom);

  [[nodiscard]] const Sheet& sheet() const { return sheet_; }
  [[nodiscard]] const Subject& subject() const { return subject_; }
  /// The canvas's share, 0 to 1, of what the outline and its lines cover.
  [[nodiscard]] const cv::Mat1f& cover() const { return cover_; }

  /// Draws the outline's lines on `ink`, and counts them as part of the object.
  void draw_contour(const std::vector<PenLine>& lines, cv::Mat1f& ink);

  /// The scene with `canvas` (0..255, white where nothing is drawn) on paper, and the drawn shape as its
  /// mask. `paper` is gray levels of the scene's size, or empty for white.
  [[nodiscard]] Scene onto_paper(Scene scene, const cv::Mat& canvas, const cv::Mat1f& paper = {}) const;

 private:
  Sheet sheet_;
  Subject subject_;
  cv::Mat1f cover_;
};

}  // namespace stimforge::art
