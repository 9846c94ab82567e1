#pragma once

#include <optional>
#include <vector>

#include "stimforge/core/scene.hpp"
#include "stimforge/dataset/dataset.hpp"

namespace stimforge {

/// How a photo becomes the scene that conditions start from.
struct FrameOptions {
  enum class Color { gray, color };
  enum class Crop {
    center,
    /// The centre crop, moved as little as keeps the object in.
    slide,
    /// Around the object. It slides and shrinks to stay in the photo, and pads only if the object is too
    /// long.
    object,
    /// All of the photo, padded.
    whole,
    /// `center` for annotated photos. Without annotations nothing says what may be cut away, so `whole`.
    automatic,
  };
  enum class Mask {
    /// Others of the category join the object; otherwise "no object" would still show one.
    category,
    instance,
  };

  cv::Size size{512, 512};
  /// Of the width.
  double degrees = default_degrees;
  Color color = Color::gray;
  Crop crop = Crop::automatic;
  /// With Crop::object: the share of the frame that the object's longer side spans.
  double fill = 0.7;
  Mask mask = Mask::category;
  /// The gray of padding and transparency. Unset, it is mid-gray, but an image in a folder that has a plain
  /// ground continues with that.
  std::optional<double> pad = std::nullopt;

  /// With what is automatic decided, as far as it holds for all sources of that kind.
  [[nodiscard]] FrameOptions for_sources(Dataset::Kind kind) const;
  [[nodiscard]] Scale scale() const { return {size.width / degrees, std::min(size.width, size.height)}; }
};

/// The part of the photo that is shown, in its pixels. Without an object's box, the centre stands in for it.
cv::Rect2d frame_window(const FrameOptions& frame, cv::Size photo, const cv::Rect& object);

/// A source's scene without its image. It needs no photo, so selection can judge it.
struct FramedObject {
  cv::Rect2d window;
  cv::Mat mask;
  cv::Rect box;
  std::vector<cv::Rect> other_boxes = {};
  /// As in Scene. A ground that is plain or transparent goes on beyond the photo with no edge to be seen, and
  /// so is not padding.
  cv::Rect picture = {};
};
FramedObject frame_object(const Dataset& dataset, const Instance& instance, const FrameOptions& frame);

struct FramedPhoto {
  Scene scene;
  cv::Rect2d window;
};
/// From the contents of the instance's photo file. For a mesh, the scene is blank.
FramedPhoto frame_photo(const Dataset& dataset, const Instance& instance, const FrameOptions& frame,
                        std::string_view bytes);

}  // namespace stimforge
