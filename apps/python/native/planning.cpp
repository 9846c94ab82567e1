#include <nanobind/stl/map.h>

#include "interruptible.hpp"
#include "options.hpp"
#include "stimforge/power/request.hpp"
#include "tables.hpp"

namespace stimforge::python {
namespace {

using namespace analysis;

nb::tuple plan_study(const nb::list& pilot, const std::optional<Path>& folder, nb::handle advance,
                     const nb::kwargs& given) {
  const Options options(given);
  power::Request request{.reading = trial_options(options)};
  for (const nb::handle table : pilot) request.pilot.push_back(to_table_source(table));
  options.read("baseline", request.baseline);
  options.read("condition", request.condition);
  options.read("accuracy", request.stated.accuracy);
  options.read("effect", request.stated.effect);
  options.read("sd", request.stated.sd);
  options.read("observers", request.observers);
  options.read("photos", request.photos);
  if (power::Layout layout{}; options.choose("layout", layout, power::layout_names()))
    request.layout = layout;
  options.read("repeats", request.repeats);
  options.read("trials", request.most_trials);
  options.read("distractors", request.distractors);
  if (power::DistractorOrder order{};
      options.choose("distractor_order", order, power::distractor_order_names()))
    request.distractor_order = order;
  options.read("alpha", request.alpha);
  options.read("power", request.wanted_power);
  options.read("studies", request.studies);
  options.read("seed", request.seed);
  Results results;
  run_interruptibly(advance, [&](const Progress& progress) {
    results = power::simulate(std::move(request), folder, progress);
  });
  return to_python(results);
}

}  // namespace

void bind_planning(nb::module_& module) {
  using nb::arg;
  module.def("power", plan_study, arg("pilot"), arg("folder").none(), arg("advance").none(), arg("options"));
}

}  // namespace stimforge::python
