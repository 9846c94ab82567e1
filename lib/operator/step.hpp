#pragma once

#include <any>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stimforge/operator/registry.hpp"

namespace stimforge {

/// What a step says besides its operator's own options.
struct StepSettings : RegionOptions {
  /// Gives the step a random stream of its own.
  std::string stream;
};

/// An operator with its options, as written in "blur region=context sigma=2px".
struct Step {
  std::shared_ptr<const Operator> op;
  std::any options;
  StepSettings settings;
};

/// The fields of StepSettings that make sense for `op`.
std::vector<Parameter> shared_parameters(const Operator& op);
/// The operator with every default.
Step default_step(std::shared_ptr<const Operator> op);

/// The donor that the step needs, if any.
std::optional<DonorKind> donor_of(const Step& step);

/// A name that nothing takes is an error, so a typo never becomes a default. A file that the step names is
/// sought from `base`.
Step parse_step(const Registry& registry, std::string_view text, const std::filesystem::path& base = {});
/// With every default filled in. Steps that do the same have the same text.
std::string to_string(const Step& step);

}  // namespace stimforge
