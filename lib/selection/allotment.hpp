#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <unordered_map>
#include <vector>

namespace stimforge {

/// Shares out photos among categories, so that none serves two. Categories with the fewest photos choose
/// first, and one that runs short takes a photo from another that has a spare. One that wants all gives
/// up a photo only so that another has any.
class Allotment {
 public:
  static constexpr std::size_t all = SIZE_MAX;

  struct Claim {
    /// Best first; a rank is a position here.
    std::vector<std::uint32_t> photos;
    std::set<std::uint32_t> vetoed;
    std::size_t wanted = 0;
  };
  using Usable = std::function<bool(std::size_t claim, std::size_t rank)>;

  Allotment(std::vector<Claim> claims, const std::vector<std::uint32_t>& taken, Usable usable);

  [[nodiscard]] const std::set<std::size_t>& chosen(std::size_t claim) const { return chosen_[claim]; }
  [[nodiscard]] bool is_vetoed(std::size_t claim, std::size_t rank) const;
  [[nodiscard]] bool went_elsewhere(std::size_t claim, std::size_t rank) const;

 private:
  struct Owner {
    std::size_t claim;
    std::size_t rank;
  };
  bool take_free(std::size_t claim);
  bool take_from_another(std::size_t claim, std::vector<bool>& asked, bool has_none);

  std::vector<Claim> claims_;
  Usable usable_;
  std::vector<std::set<std::size_t>> chosen_;
  /// No photo before this rank is free, since none is ever given back.
  std::vector<std::size_t> next_;
  std::unordered_map<std::uint32_t, Owner> owners_;
};

}  // namespace stimforge
