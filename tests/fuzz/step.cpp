#include "stimforge/operator/step.hpp"

#include "fuzz/target.hpp"

namespace stimforge::test {
namespace {

/// Every type of parameter.
struct Options {
  enum class Kind { one, other };
  bool flag = false;
  int count = 1;
  double gain = 0;
  Length size;
  Frequency cutoff;
  CurvePoints curve;
  std::string name;
  Kind kind = Kind::one;
};

Registry make_registry() {
  Registry registry;
  registry.add(Declaration<Options>("op", "", [](Scene scene, const Options&, StepInputs&) { return scene; })
                   .regions({Region::image, Region::object, Region::boundary})
                   .parameter("flag", &Options::flag, "")
                   .parameter("count", &Options::count, "")
                   .parameter("gain", &Options::gain, "")
                   .parameter("size", &Options::size, "", {0, 100})
                   .parameter("cutoff", &Options::cutoff, "")
                   .parameter("curve", &Options::curve, "")
                   .parameter("name", &Options::name, "")
                   .choice("kind", &Options::kind, {"one", "other"}, ""));
  return registry;
}

}  // namespace

void fuzz(std::string_view input) {
  static const Registry registry = make_registry();
  const std::string text = to_string(parse_step(registry, input));
  try {
    require(to_string(parse_step(registry, text)) == text);
  } catch (const Error&) {
    require(false);
  }
}

}  // namespace stimforge::test
