#include "stimforge/operator/chain.hpp"

#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"

namespace stimforge {

Chain parse_chain(const Registry& registry, const std::vector<std::string>& steps) {
  Chain chain;
  for (const std::string& step : steps) chain.push_back(parse_step(registry, step));
  return chain;
}

Scene apply_step(const Chain& chain, std::size_t index, const Scene& scene, const Random& random,
                 const Supplies& supplies) {
  const Step& step = chain[index];
  const Operator& op = *step.op;
  const std::uint64_t occurrence = std::count_if(
      chain.begin(), chain.begin() + index, [&](const Step& earlier) { return earlier.op->name == op.name; });
  return with_context(op.name, [&]() -> Scene {
    if (op.needs_mask && scene.mask.empty()) fail("it needs an object mask");
    StepInputs inputs{random.stream(op.name).stream(occurrence).stream(step.settings.stream),
                      make_region(scene, step.settings), supplies};
    if (inputs.region.bounds.empty()) return scene;

    Scene result = op.run(scene, step.options, inputs);
    if (!inputs.region.weight.empty()) result.image = blend(result.image, scene.image, inputs.region.weight);
    return result;
  });
}

Scene apply_chain(const Chain& chain, Scene scene, const Random& random, const Supplies& supplies) {
  for (std::size_t index = 0; index < chain.size(); ++index)
    scene = apply_step(chain, index, scene, random, supplies);
  return scene;
}

}  // namespace stimforge
