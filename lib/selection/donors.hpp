#pragma once

#include <vector>

#include "stimforge/core/random.hpp"
#include "stimforge/dataset/license.hpp"
#include "stimforge/selection/donor_pool.hpp"
#include "stimforge/selection/source.hpp"

namespace stimforge {

struct DonorRequest {
  const Dataset& pool;
  const SelectOptions& select;
  const DonorOptions& options;
  DonorKind kind;
  int views;
  Random random;
  /// Kinds whose donors are chosen already, and appear in one stimulus with this kind's.
  std::set<DonorKind> beside = {};
  /// The ids of photos that the user has rejected as donors.
  std::set<std::string> vetoed = {};

  /// The terms that a donor's licence must go with. None, unless the set is to be shareable.
  [[nodiscard]] LicenseTerms terms_for(const Source& source, int view) const;
  [[nodiscard]] bool goes_with(const LicenseTerms& terms, std::uint32_t photo) const;
  /// Refuses a donor from a selection file that is excluded, or whose licence does not go with the terms.
  void check_kept(const Source& source, const LicenseTerms& terms, std::uint32_t photo) const;
};

/// Gives each source a donor for each view, keeping those that it has. No donor is used twice until all are
/// used; after that, each is spread over the categories, so that it predicts none.
void assign_donors(const std::vector<Source*>& sources, const DonorRequest& request,
                   const Progress& progress = {});

}  // namespace stimforge
