#include <nanobind/stl/string_view.h>

#include "interruptible.hpp"
#include "options.hpp"
#include "registry.hpp"
#include "stimforge/imageset/demo.hpp"
#include "stimforge/imageset/merge.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/imageset/review/contact_sheet.hpp"
#include "stimforge/imageset/verify.hpp"

namespace stimforge::python {
namespace {

Inputs inputs_from(const Options& options) {
  Inputs inputs;
  options.read("annotations", inputs.annotations);
  options.read("images", inputs.images);
  options.read("meshes", inputs.meshes);
  options.read("backgrounds", inputs.backgrounds);
  options.read("selection", inputs.selection);
  options.read("download", inputs.download);
  return inputs;
}

Overrides overrides_from(const Options& options) {
  Overrides overrides;
  options.read("seed", overrides.seed);
  options.read("name_pattern", overrides.name_pattern);
  options.read("categories", overrides.categories);
  options.read("licenses", overrides.licenses);
  options.read("exclude", overrides.exclude);
  options.read("views", overrides.views);
  if (int count = 0; options.read("per_category", count)) overrides.per_category = count;
  if (bool all = false; options.read("all_per_category", all) && all) overrides.per_category.emplace();
  return overrides;
}

void generate_set(const std::string& recipe_name, const Path& folder,
                  const std::vector<std::string>& conditions, const std::string& shard,
                  const nb::dict& functions, nb::handle advance, const nb::kwargs& given) {
  const Registry registry = registry_with(functions);
  const Inputs inputs = inputs_from(Options(given));
  const Overrides overrides = overrides_from(Options(given));
  run_interruptibly(advance, [&](const Progress& progress) {
    generate(recipe_name, registry, inputs, overrides, folder, conditions, progress, Shard::parse(shard));
  });
}

void merge_set(const std::vector<Path>& shards, const Path& folder, const nb::dict& functions,
               nb::handle advance) {
  const Registry registry = registry_with(functions);
  run_interruptibly(advance,
                    [&](const Progress& progress) { merge_shards(shards, folder, registry, progress); });
}

void select_sources(const std::string& recipe_name, const Path& folder, const nb::dict& functions,
                    nb::handle advance, const nb::kwargs& given) {
  const Recipe recipe = load_recipe(recipe_name, registry_with(functions));
  const Inputs inputs = inputs_from(Options(given));
  const Overrides overrides = overrides_from(Options(given));
  run_interruptibly(advance, [&](const Progress& progress) {
    write_contact_sheet(make_plan(recipe, inputs, overrides, progress), folder, inputs.selection, progress);
  });
}

void verify_set(const Path& folder, const nb::dict& functions, nb::handle advance, const nb::kwargs& given) {
  const Registry registry = registry_with(functions);
  const Inputs inputs = inputs_from(Options(given));
  run_interruptibly(advance, [&](const Progress& progress) { verify(folder, inputs, registry, progress); });
}

std::size_t checked_row(const Imageset& set, std::size_t row) {
  if (row >= set.size()) throw nb::index_error("there is no such stimulus");
  return row;
}

}  // namespace

void bind_imagesets(nb::module_& module) {
  nb::class_<Imageset>(module, "Imageset")
      .def(nb::init<Path>())
      .def("size", &Imageset::size)
      .def("image_path",
           [](const Imageset& set, std::size_t row) { return set.image_path(checked_row(set, row)); })
      .def("mask_path", [](const Imageset& set, std::size_t row) {
        const Path path = set.mask_path(checked_row(set, row));
        return path.empty() ? std::nullopt : std::optional(path);
      });

  using nb::arg;
  module.def("builtin_recipe", builtin_recipe);
  module.def("generate", generate_set, arg("recipe"), arg("folder"), arg("conditions"), arg("shard"),
             arg("functions"), arg("advance").none(), arg("options"));
  module.def("merge", merge_set, arg("shards"), arg("folder"), arg("functions"), arg("advance").none());
  module.def("select", select_sources, arg("recipe"), arg("folder"), arg("functions"), arg("advance").none(),
             arg("options"));
  module.def("verify", verify_set, arg("imageset"), arg("functions"), arg("advance").none(), arg("options"));
  module.def("demo", [](const Path& folder) {
    const Registry registry = registry_with({});
    run_interruptibly(nb::none(),
                      [&](const Progress& progress) { generate_demo(registry, folder, progress); });
  });
}

}  // namespace stimforge::python
