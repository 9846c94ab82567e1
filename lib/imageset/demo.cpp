#include "stimforge/imageset/demo.hpp"

#include "stimforge/core/embedded.hpp"
#include "stimforge/imageset/recipe_file.hpp"
#include "stimforge/io/temporary_folder.hpp"

namespace stimforge {

const EmbeddedFiles& demo_files();

GenerateSummary generate_demo(const Registry& registry, const Path& folder, const Progress& progress) {
  const TemporaryFolder sources;
  for (const auto& [name, bytes] : demo_files()) write_file(sources / name, bytes);
  const Plan plan =
      make_plan(load_recipe(sources / "demo.toml", registry), {sources / "instances.json", sources.path()});
  return generate(plan, folder, {}, progress);
}

}  // namespace stimforge
