#include "stimforge/operator/chain.hpp"

#include <algorithm>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"

namespace stimforge {

namespace {

/// An edge pixel is part object and part ground. Where the ground is known, its part is exchanged for the new
/// context exactly, and no halo of it stays.
cv::Mat without_old_ground(const cv::Mat& context, const Scene& scene) {
  cv::Mat corrected = context.clone();
  const cv::Mat difference = scene.image - scene.ground;
  cv::add(context, difference, corrected, (scene.mask > 0) & (scene.mask < 255));
  return corrected;
}

/// The ground after a step that changed the context but said nothing of the ground, so that shapes drawn
/// later stand on what the observer sees.
cv::Mat ground_after(const Step& step, const Scene& before, const Scene& after, const Random& random,
                     const Supplies& supplies) {
  const bool is_as_before = after.image.type() == before.ground.type() &&
                            cv::norm(after.image, before.ground, cv::NORM_INF, after.mask == 0) == 0;
  if (is_as_before) return before.ground;
  if (step.op->changes_mask) return {};
  Scene bare = before;
  bare.image = before.ground;
  StepInputs inputs{random, make_region(bare, {}), supplies};
  return blend(step.op->run(bare, step.options, inputs).image, after.image, after.mask > 0);
}

}  // namespace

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
    const Random stream = random.stream(op.name).stream(occurrence).stream(step.settings.stream);
    StepInputs inputs{stream, make_region(scene, step.settings), supplies};
    if (inputs.region.bounds.empty()) return scene;

    Scene result = op.run(scene, step.options, inputs);
    const Region region = step.settings.region;
    if (op.moves_object && region == Region::object) return result;
    const bool had_ground = !scene.ground.empty() && !scene.mask.empty();
    if (had_ground && region == Region::context && step.settings.grow.value == 0)
      result.image = without_old_ground(result.image, scene);
    if (!inputs.region.weight.empty()) result.image = blend(result.image, scene.image, inputs.region.weight);
    if (had_ground && result.ground.data == scene.ground.data &&
        (region == Region::image || region == Region::context)) {
      result.ground = ground_after(step, scene, result, stream, supplies);
    }
    return result;
  });
}

Scene apply_chain(const Chain& chain, Scene scene, const Random& random, const Supplies& supplies) {
  for (std::size_t index = 0; index < chain.size(); ++index)
    scene = apply_step(chain, index, scene, random, supplies);
  return scene;
}

}  // namespace stimforge
