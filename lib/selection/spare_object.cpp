#include "stimforge/selection/spare_object.hpp"

#include <algorithm>
#include <map>

namespace stimforge {
namespace {

/// Longest outline first, which the index knows without reading any.
std::vector<std::uint32_t> promising_photos(const Dataset& dataset, std::uint32_t category,
                                            const std::set<std::string>& used) {
  std::map<std::uint32_t, std::uint32_t> longest;
  for (const Instance& instance : dataset.instances) {
    if (instance.category == category && !instance.is_crowd && !used.contains(dataset.photo_of(instance).id))
      longest[instance.photo] = std::max(longest[instance.photo], instance.outline_length);
  }
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ranked(longest.begin(), longest.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::uint32_t> photos(ranked.size());
  std::ranges::transform(ranked, photos.begin(), [](const auto& entry) { return entry.first; });
  return photos;
}

/// In the photo's own pixels, since a small object would be a blur at the size of a choice.
bool is_large(const Candidate& candidate, cv::Size photo, const FrameOptions& frame) {
  constexpr double enough_pixels = 100;
  constexpr double enough_of_photo = 0.4;
  const double reduction = std::max(photo.width, photo.height) / static_cast<double>(frame.size.width);
  return std::max(candidate.box.width, candidate.box.height) * reduction >=
         std::min(enough_pixels, enough_of_photo * std::min(photo.width, photo.height));
}

}  // namespace

std::vector<std::uint32_t> find_spare_objects(const Dataset& dataset, std::uint32_t category,
                                              const std::set<std::string>& used, SelectOptions select) {
  constexpr std::size_t enough = 8;
  constexpr std::size_t most_photos = 1000;
  const FrameOptions frame{.crop = FrameOptions::Crop::whole};
  const std::vector<Preference> needed = {Preference::unoccluded, Preference::clear_of_border,
                                          Preference::single_part};
  // In a herd, what hides an object often lies outside its hull.
  const std::vector<Preference> wanted = {Preference::apart, Preference::alone};
  select.prefer = needed;
  select.prefer.insert(select.prefer.end(), wanted.begin(), wanted.end());
  select.other_categories = SelectOptions::OtherCategories::allow;
  select.among_equals = SelectOptions::AmongEquals::richest_outline;
  select.min_size = {};
  select.min_in_frame = 0;
  select.max_occlusion = 0.05;
  // A folder's images are often trimmed to their objects.
  select.border = dataset.kind == Dataset::Kind::annotations ? 0.01 : 0;
  std::vector<bool> is_task(dataset.categories.size());
  is_task[category] = true;

  const std::vector<std::uint32_t> photos = promising_photos(dataset, category, used);
  std::vector<Candidate> spare;
  for (std::size_t i = 0; i < std::min(photos.size(), most_photos) && spare.size() < enough; ++i) {
    const cv::Size size = dataset.photos[photos[i]].size;
    for (Candidate& candidate : assess_photo(dataset, photos[i], category, is_task, select, frame)) {
      const auto has = [&](const char* flag) { return candidate.flags.contains(flag); };
      if (candidate.broken_rule || size.empty() || has("occluded") || has("at_border") || has("split"))
        continue;
      if (candidate.box.empty() || is_large(candidate, size, frame)) spare.push_back(std::move(candidate));
    }
  }
  std::ranges::stable_sort(spare, std::greater(), [](const Candidate& candidate) {
    return std::tuple(~candidate.concessions, candidate.corners, candidate.area);
  });
  std::vector<std::uint32_t> instances(spare.size());
  std::ranges::transform(spare, instances.begin(), &Candidate::instance);
  return instances;
}

}  // namespace stimforge
