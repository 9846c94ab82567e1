#include <nanobind/stl/map.h>
#include <nanobind/stl/set.h>
#include <opencv2/core.hpp>

#include "arrays.hpp"
#include "options.hpp"
#include "registry.hpp"
#include "stimforge/core/mask.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/operator/chain.hpp"
#include "stimforge/render/mesh.hpp"

namespace stimforge::python {
namespace {

struct ParsedChain {
  Chain steps;
};

struct MeshFile {
  Path path;
  std::shared_ptr<const Mesh> mesh;
};

cv::Mat mask_of(const std::optional<ArrayIn>& mask) {
  if (!mask) return {};
  const cv::Mat levels = with_context("mask", [&] { return as_matrix(*mask); });
  return levels.depth() == CV_8U ? mask_from_levels(levels) : to_bytes(levels * 255);
}

void stop_if_interrupted() {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

nb::tuple run(const ParsedChain& chain, const ArrayIn& image, const std::optional<ArrayIn>& mask,
              double degrees, std::uint64_t seed, std::optional<std::uint64_t> key,
              const std::optional<ArrayIn>& donor, const MeshFile* mesh, bool whole_scene) {
  const cv::Mat pixels = with_context("image", [&] { return as_matrix(image); });
  Supplies supplies;
  if (donor) {
    const cv::Mat photo = with_context("donor_image", [&] { return as_matrix(*donor); });
    supplies.donor = [photo](DonorKind) { return to_bytes(photo); };
  }
  if (mesh != nullptr) supplies.mesh = [mesh] { return mesh->mesh; };

  Scene scene;
  {
    const nb::gil_scoped_release released;
    const Random random = key ? Random(seed).stream(*key) : Random(seed);
    scene = make_scene(pixels, mask_of(mask), degrees);
    for (std::size_t index = 0; index < chain.steps.size(); ++index) {
      if (index > 0) stop_if_interrupted();
      scene = apply_step(chain.steps, index, scene, random, supplies);
    }
    scene.image = with_channels(scene.image, pixels.channels());
    if (pixels.depth() == CV_8U) scene.image = to_bytes(scene.image);
  }
  if (!whole_scene) return nb::make_tuple(as_array(scene.image));
  const cv::Rect& box = scene.box;
  return nb::make_tuple(as_array(scene.image), as_array(scene.mask),
                        nb::make_tuple(box.x, box.y, box.width, box.height), scene.drawn, scene.flags);
}

}  // namespace

void bind_chains(nb::module_& module) {
  module.attr("default_degrees") = default_degrees;

  nb::class_<MeshFile>(module, "Mesh",
                       "A 3D model from a file, which place and stage draw instead of the masked object.")
      .def(
          "__init__",
          [](MeshFile* self, const Path& path) {
            new (self) MeshFile{std::filesystem::absolute(path), load_mesh(path)};
          },
          nb::arg("path"), nb::call_guard<nb::gil_scoped_release>())
      .def("__reduce__", [](const MeshFile& self) {
        return nb::make_tuple(nb::type<MeshFile>(), nb::make_tuple(self.path));
      });

  nb::class_<ParsedChain>(module, "ParsedChain")
      .def(
          "__init__",
          [](ParsedChain* self, const std::vector<std::string>& steps, const nb::dict& functions) {
            new (self) ParsedChain{
                Options::as_usage("steps", [&] { return parse_chain(registry_with(functions), steps); })};
          },
          nb::arg("steps"), nb::arg("functions"))
      .def("run", run, nb::arg("image"), nb::arg("mask").none(), nb::arg("degrees"), nb::arg("seed"),
           nb::arg("key").none(), nb::arg("donor").none(), nb::arg("mesh").none(), nb::arg("whole_scene"));
}

}  // namespace stimforge::python
