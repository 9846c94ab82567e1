#include "stimforge/selection/allotment.hpp"

#include <algorithm>
#include <numeric>

namespace stimforge {
namespace {

constexpr std::size_t the_user = SIZE_MAX;

}  // namespace

Allotment::Allotment(std::vector<Claim> claims, const std::vector<std::uint32_t>& taken, Usable usable)
    : claims_(std::move(claims)), usable_(std::move(usable)), chosen_(claims_.size()), next_(claims_.size()) {
  for (const std::uint32_t photo : taken) owners_[photo] = {the_user, 0};
  std::vector<std::size_t> order(claims_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t claim) { return claims_[claim].photos.size(); });
  for (const std::size_t claim : order) {
    while (chosen_[claim].size() < claims_[claim].wanted) {
      std::vector<bool> asked(claims_.size());
      if (!take_free(claim) && !take_from_another(claim, asked, false)) break;
    }
  }
  for (const std::size_t claim : order) {
    if (claims_[claim].wanted != all || !chosen_[claim].empty()) continue;
    std::vector<bool> asked(claims_.size());
    take_from_another(claim, asked, true);
  }
}

bool Allotment::is_vetoed(std::size_t claim, std::size_t rank) const {
  return claims_[claim].vetoed.contains(claims_[claim].photos[rank]);
}

bool Allotment::went_elsewhere(std::size_t claim, std::size_t rank) const {
  const auto owner = owners_.find(claims_[claim].photos[rank]);
  return owner != owners_.end() && owner->second.claim != claim;
}

bool Allotment::take_free(std::size_t claim) {
  const auto& photos = claims_[claim].photos;
  while (next_[claim] < photos.size()) {
    const std::size_t rank = next_[claim]++;
    if (owners_.contains(photos[rank]) || is_vetoed(claim, rank) || !usable_(claim, rank)) continue;
    owners_[photos[rank]] = {claim, rank};
    chosen_[claim].insert(rank);
    return true;
  }
  return false;
}

bool Allotment::take_from_another(std::size_t claim, std::vector<bool>& asked, bool has_none) {
  asked[claim] = true;
  const auto& photos = claims_[claim].photos;
  for (std::size_t rank = 0; rank < photos.size(); ++rank) {
    if (!went_elsewhere(claim, rank) || is_vetoed(claim, rank)) continue;
    const Owner owner = owners_.at(photos[rank]);
    if (owner.claim == the_user || asked[owner.claim] || !usable_(claim, rank)) continue;
    const bool gives_up = has_none && claims_[owner.claim].wanted == all && chosen_[owner.claim].size() > 1;
    if (!gives_up && !take_free(owner.claim) && !take_from_another(owner.claim, asked, has_none)) continue;
    chosen_[owner.claim].erase(owner.rank);
    owners_[photos[rank]] = {claim, rank};
    chosen_[claim].insert(rank);
    return true;
  }
  return false;
}

}  // namespace stimforge
