#include "stimforge/operator/step.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/operator/curve_file.hpp"

namespace stimforge {
namespace {

constexpr double longest_length = 10'000;

/// Whether a shared parameter has any effect on `region`.
bool applies(const std::string& name, Region region) {
  if (name == "grow") return region == Region::object || region == Region::context;
  return name != "reach" || region == Region::boundary;
}

Parameter region_parameter(const Operator& op) {
  Parameter parameter = make_choice<StepSettings, Region>("region", &StepSettings::region, region_names(),
                                                          "The part of the scene that changes.");
  parameter.choices.clear();
  for (const Region region : op.regions)
    parameter.choices.push_back(region_names()[static_cast<int>(region)]);
  return parameter;
}

bool assign(const std::vector<Parameter>& parameters, const std::string& name, std::string_view text,
            std::any& options, const std::filesystem::path& base = {}) {
  const auto parameter =
      std::ranges::find(parameters, name, [](const Parameter& known) { return lower_case(known.name); });
  if (parameter == parameters.end()) return false;
  with_context(name, [&] {
    parameter->assign(options, parameter->columns.empty() ? std::string(text)
                                                          : listed_points(text, parameter->columns, base));
  });
  return true;
}

void read_parameters(std::istringstream& words, Step& step, const std::filesystem::path& base) {
  const std::vector<Parameter> shared = shared_parameters(*step.op);
  std::any settings = step.settings;
  std::set<std::string> given;
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == word.size()) {
      fail("'{}' is not of the form name=value, which has no spaces", word);
    }
    const std::string name = lower_case(word.substr(0, equals));
    const std::string value = word.substr(equals + 1);
    if (!given.insert(name).second) fail("'{}' is given twice", name);
    if (assign(step.op->parameters, name, value, step.options, base) || assign(shared, name, value, settings))
      continue;

    std::vector<std::string> valid;
    for (const auto& parameters : {step.op->parameters, shared}) {
      for (const Parameter& parameter : parameters) valid.push_back(parameter.name);
    }
    throw Error(unknown_name("parameter", name, valid));
  }

  if (step.op->check) step.op->check(step.options);
  step.settings = std::any_cast<StepSettings>(settings);
  const std::string& region = region_names()[static_cast<int>(step.settings.region)];
  if (std::ranges::count(step.op->regions, step.settings.region) == 0) {
    fail("region={} is not offered; it takes {}", region, join(region_parameter(*step.op).choices, ", "));
  }
  for (const Parameter& parameter : shared) {
    if (given.contains(parameter.name) && !applies(parameter.name, step.settings.region)) {
      fail("'{}' has no effect with region={}", parameter.name, region);
    }
  }
}

}  // namespace

std::vector<Parameter> shared_parameters(const Operator& op) {
  std::vector<Parameter> parameters = {
      region_parameter(op),
      make_parameter<StepSettings, Length>(
          "grow", &StepSettings::grow, "Widens the object first, since outlines leave slivers of it outside.",
          {0, longest_length}),
      make_parameter<StepSettings, Length>("reach", &StepSettings::reach,
                                           "How far the boundary region reaches on each side of the outline.",
                                           {0, longest_length}),
      make_parameter("stream", &StepSettings::stream,
                     "Any name. Makes the step's random draws independent of other conditions'."),
  };
  std::erase_if(parameters, [&](const Parameter& parameter) {
    return std::ranges::none_of(op.regions, [&](Region region) { return applies(parameter.name, region); });
  });
  return parameters;
}

Step default_step(std::shared_ptr<const Operator> op) {
  Step step{std::move(op), {}, {}};
  step.options = step.op->defaults;
  step.settings.region = step.op->regions.front();
  return step;
}

std::optional<DonorKind> donor_of(const Step& step) {
  return step.op->donor ? step.op->donor(step.options) : std::nullopt;
}

Step parse_step(const Registry& registry, std::string_view text, const std::filesystem::path& base) {
  std::istringstream words{std::string(text)};
  std::string name;
  if (!(words >> name)) fail("a step is empty");
  if (name.find('=') != std::string::npos)
    fail("'{}' lacks its operator; a step is one text, as in \"blur sigma=2px\"", name);
  Step step = default_step(registry.find(name));
  with_context(step.op->name, [&] { read_parameters(words, step, base); });
  return step;
}

std::string to_string(const Step& step) {
  std::string text = step.op->name;
  const auto add = [&](const Parameter& parameter, const std::any& options) {
    const std::string value = parameter.print(options);
    if (!value.empty()) text += fmt::format(" {}={}", parameter.name, value);
  };
  for (const Parameter& parameter : shared_parameters(*step.op)) {
    if (applies(parameter.name, step.settings.region)) add(parameter, step.settings);
  }
  for (const Parameter& parameter : step.op->parameters) add(parameter, step.options);
  return text;
}

}  // namespace stimforge
