#include "registry.hpp"

#include <nanobind/stl/string.h>

#include "arrays.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/manipulations/builtin.hpp"

namespace stimforge::python {
namespace {

struct NoOptions {};

Operator declare_function(const std::string& name, nb::handle function) {
  const auto run = [function](Scene scene, const NoOptions&, StepInputs& inputs) {
    const nb::gil_scoped_acquire gil;
    const nb::object result = function(as_array(scene.image), as_array(scene.mask), inputs.random.bits());
    // A copy, since the scene outlives the GIL and the function may use its array again.
    const cv::Mat image = make_scene(as_matrix(nb::cast<ArrayIn>(result)).clone()).image;
    if (image.size() != scene.image.size() || image.type() != scene.image.type()) {
      fail("it returned {}x{} pixels of {} channels, but must keep the {}x{} of {}", image.cols, image.rows,
           image.channels(), scene.image.cols, scene.image.rows, scene.image.channels());
    }
    scene.image = image;
    return scene;
  };
  Operator op = Declaration<NoOptions>(name, "A Python function.", run)
                    .regions({Region::image, Region::object, Region::context, Region::boundary});
  op.is_random = nb::cast<bool>(function.attr("is_random"));
  return op;
}

}  // namespace

const Registry& builtin_registry() {
  static const Registry builtin = builtin_operators();
  return builtin;
}

Registry registry_with(const nb::dict& functions) {
  Registry registry = builtin_registry();
  for (const auto& [name, function] : functions)
    registry.add(declare_function(nb::cast<std::string>(name), function));
  return registry;
}

}  // namespace stimforge::python
