#include "stimforge/operator/chain.hpp"

#include <algorithm>

#include <opencv2/core.hpp>

#include "stimforge/core/blend_into.hpp"
#include "stimforge/core/error.hpp"
#include "stimforge/core/parallel.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"

namespace stimforge {

namespace {

/// The image with the object's own colours in its edge pixels.
cv::Mat object_unmixed(const Scene& scene, const cv::Rect& bounds) {
  cv::Mat unmixed = scene.image.clone();
  const int channels = unmixed.channels();
  for (int y = bounds.y; y < bounds.br().y; ++y) {
    const uchar* weights = scene.mask.ptr(y);
    const auto* ground = scene.ground.ptr<float>(y);
    auto* levels = unmixed.ptr<float>(y);
    for (int x = bounds.x; x < bounds.br().x; ++x) {
      if (weights[x] == 0 || weights[x] == 255) continue;
      for (int i = x * channels; i < (x + 1) * channels; ++i)
        levels[i] = std::clamp(ground[i] + (levels[i] - ground[i]) * 255 / weights[x], 0.0F, 255.0F);
    }
  }
  return unmixed;
}

/// An edge pixel is part object and part ground. Where the ground is known, the step sees its own region's
/// part alone, and that part is exchanged for its result exactly. So no halo forms.
Scene run_on_known_ground(const Step& step, const Scene& scene, StepInputs& inputs) {
  Scene unmixed = scene;
  unmixed.image = inputs.region.region == Region::object
                      ? object_unmixed(scene, inputs.region.bounds)
                      : blend(scene.ground, scene.image, (scene.mask > 0) & (scene.mask < 255));
  Scene result = step.op->run(unmixed, step.options, inputs);
  const cv::Mat corrected = result.image + (scene.image - unmixed.image);
  result.image = corrected;
  return result;
}

/// Blends by the region's weight, in place if nothing else shares the pixels.
void confine(cv::Mat& result, const cv::Mat& before, const cv::Mat& weight) {
  if (result.u != nullptr && CV_XADD(&result.u->refcount, 0) == 1) {
    blend_into(result, before, weight, result);
  } else {
    result = blend(result, before, weight);
  }
}

/// The set's mean or, outside a set, the measure of the donor photo.
cv::Mat target_of(const Step& step, std::size_t index, const Scene& scene, const Supplies& supplies) {
  if (!step.op->measure) return {};
  if (supplies.target) {
    const Measure target = supplies.target(index);
    if (target.values.empty()) fail("no image of the set has a pixel wholly in the region");
    target.check_suits(scene.image.size());
    return target.values;
  }
  if (!supplies.donor) {
    fail(
        "it matches the images of a set to each other, so use it in a recipe; to match one image to another, "
        "give that one as the donor");
  }
  Scene reference = make_scene(supplies.donor(DonorKind::incongruent));
  const auto measure = [&] { return step.op->measure(reference, step.options, make_region(reference, {})); };
  const cv::Size size = scene.image.size();
  if (const Measure whole = measure(); whole.image_size.empty() || whole.image_size == size)
    return whole.values;
  reference.image = resample(reference.image, centre_window(reference.image.size(), size), size);
  return measure().values;
}

/// The ground after a step that changed the context but said nothing of the ground, so that shapes drawn
/// later stand on what the observer sees. It holds no trace of the object, which a blur would spread.
cv::Mat ground_after(const Step& step, const Scene& before, const Scene& after, const Random& random,
                     const StepInputs& used) {
  const bool is_as_before = after.image.type() == before.ground.type() &&
                            cv::norm(after.image, before.ground, cv::NORM_INF, after.mask == 0) == 0;
  if (is_as_before) return before.ground;
  if (step.op->changes_mask) return {};
  Scene bare = before;
  bare.image = before.ground;
  StepInputs inputs{random, make_region(bare, {}), used.supplies, used.target};
  cv::Mat ground = step.op->run(bare, step.options, inputs).image;
  if (step.settings.region == Region::image) return ground;
  cv::Mat difference;
  cv::absdiff(before.image, before.ground, difference);
  return blend(after.image, ground, (before.mask == 0) & (with_channels(difference, 1) == 0));
}

}  // namespace

Chain parse_chain(const Registry& registry, const std::vector<std::string>& steps) {
  Chain chain;
  for (const std::string& step : steps) append_step(chain, parse_step(registry, step));
  return chain;
}

void append_step(Chain& chain, Step step) {
  if (!chain.empty() && chain.back().op->comes_last)
    fail("{} must be the last step, but {} follows it", chain.back().op->name, step.op->name);
  chain.push_back(std::move(step));
}

Measure measure_step(const Step& step, const Scene& scene) {
  return with_context(step.op->name, [&] {
    const RegionMasks region = make_region(scene, step.settings);
    const bool is_unreadable = !region.readable.empty() && cv::countNonZero(region.readable) == 0;
    return is_unreadable ? Measure() : step.op->measure(scene, step.options, region);
  });
}

Scene apply_step(const Chain& chain, std::size_t index, const Scene& scene, const Random& random,
                 const Supplies& supplies) {
  const Step& step = chain[index];
  const Operator& op = *step.op;
  const std::uint64_t occurrence = std::count_if(
      chain.begin(), chain.begin() + index, [&](const Step& earlier) { return earlier.op->name == op.name; });
  return with_context(op.name, [&]() -> Scene {
    if (op.needs_mask && scene.mask.empty()) fail("it needs an object mask");
    if (op.needs_color && scene.image.channels() == 1)
      fail("it needs a colour image; in a recipe, set color = \"color\" under [frame]");
    const Random stream = random.stream(op.name).stream(occurrence).stream(step.settings.stream);
    StepInputs inputs{stream, make_region(scene, step.settings), supplies};
    if (inputs.region.bounds.empty()) return scene;

    inputs.target = target_of(step, index, scene, supplies);
    const Region region = step.settings.region;
    if (op.moves_object && region == Region::object) return op.run(scene, step.options, inputs);
    const bool had_ground = !scene.ground.empty() && !scene.mask.empty();
    const bool is_one_side = region == Region::context || (region == Region::object && !op.changes_mask);
    Scene result = had_ground && is_one_side && step.settings.grow.value == 0
                       ? run_on_known_ground(step, scene, inputs)
                       : op.run(scene, step.options, inputs);
    if (!inputs.region.weight.empty()) confine(result.image, scene.image, inputs.region.weight);
    if (had_ground && !op.moves_object && result.ground.data == scene.ground.data &&
        (region == Region::image || region == Region::context)) {
      result.ground = ground_after(step, scene, result, stream, inputs);
    }
    return result;
  });
}

Scene apply_chain(const Chain& chain, Scene scene, const Random& random, const Supplies& supplies) {
  for (std::size_t index = 0; index < chain.size(); ++index)
    scene = apply_step(chain, index, scene, random, supplies);
  return scene;
}

std::vector<Scene> apply_chain_to_set(const Chain& chain, std::vector<Scene> scenes, const Random& random,
                                      Supplies supplies, const std::function<void()>& after_step) {
  const auto for_each_scene = [&](const auto& action) {
    for_each_index(scenes.size(),
                   [&](std::size_t i) { with_context(fmt::format("image {}", i), [&] { action(i); }); });
  };
  Measure target;
  supplies.target = [&](std::size_t) { return target; };
  for (std::size_t index = 0; index < chain.size(); ++index) {
    if (chain[index].op->measure) {
      std::vector<Measure> measures(scenes.size());
      for_each_scene([&](std::size_t i) { measures[i] = measure_step(chain[index], scenes[i]); });
      MeasureMean mean;
      for (const Measure& measure : measures) with_context(chain[index].op->name, [&] { mean.add(measure); });
      target = mean.mean();
    }
    for_each_scene(
        [&](std::size_t i) { scenes[i] = apply_step(chain, index, scenes[i], random.stream(i), supplies); });
    after_step();
  }
  return scenes;
}

}  // namespace stimforge
