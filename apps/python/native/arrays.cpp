#include "arrays.hpp"

#include <array>

#include "stimforge/core/limits.hpp"

namespace stimforge::python {

cv::Mat as_matrix(const ArrayIn& array) {
  const bool is_bytes = array.dtype() == nb::dtype<std::uint8_t>();
  if (!is_bytes && array.dtype() != nb::dtype<float>())
    throw nb::type_error("pixels must be uint8 or float32");
  const std::size_t channels = array.ndim() == 3 ? array.shape(2) : 1;
  if ((array.ndim() != 2 && array.ndim() != 3) || (channels != 1 && channels != 3)) {
    std::string shape;
    for (std::size_t axis = 0; axis < array.ndim(); ++axis)
      shape += fmt::format("{}{}", axis == 0 ? "" : ", ", array.shape(axis));
    fail("the shape is ({}), but must be (height, width) or (height, width, 1 or 3)", shape);
  }
  check_image_size(array.shape(1), array.shape(0));
  return {static_cast<int>(array.shape(0)), static_cast<int>(array.shape(1)),
          CV_MAKETYPE(is_bytes ? CV_8U : CV_32F, static_cast<int>(channels)),
          const_cast<void*>(array.data())};
}

nb::object as_array(const cv::Mat& matrix) {
  if (matrix.empty()) return nb::none();
  const bool is_ours = matrix.u != nullptr && matrix.isContinuous();
  auto* kept = new cv::Mat(is_ours ? matrix : matrix.clone());
  const nb::capsule owner(kept, [](void* pointer) noexcept { delete static_cast<cv::Mat*>(pointer); });
  const std::array<std::size_t, 3> shape = {static_cast<std::size_t>(kept->rows),
                                            static_cast<std::size_t>(kept->cols),
                                            static_cast<std::size_t>(kept->channels())};
  const auto type = kept->depth() == CV_8U ? nb::dtype<std::uint8_t>() : nb::dtype<float>();
  return nb::ndarray<nb::numpy>(kept->data, kept->channels() == 1 ? 2 : 3, shape.data(), owner, nullptr, type)
      .cast();
}

}  // namespace stimforge::python
