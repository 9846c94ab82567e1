#pragma once

#include <vector>

#include "stimforge/core/random.hpp"
#include "stimforge/dataset/donor_pool.hpp"
#include "stimforge/dataset/source.hpp"

namespace stimforge {

struct DonorRequest {
  const Dataset& pool;
  const SelectOptions& select;
  const DonorOptions& options;
  DonorKind kind;
  int views;
  Random random;
};

/// Gives each source a donor for each view, keeping those that it has. No donor is used twice until all are
/// used; after that, each is spread over the categories, so that it predicts none.
void assign_donors(const std::vector<Source*>& sources, const DonorRequest& request,
                   const Progress& progress = {});

}  // namespace stimforge
