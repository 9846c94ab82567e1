#include <algorithm>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/dataset.hpp"
#include "stimforge/dataset/download/http.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/selection/options.hpp"

namespace stimforge {
namespace {

std::string of_contents(std::string_view digest) {
  return lower_case(digest.substr(0, ExcludedPhotos::digits));
}

std::string of_name(const std::string& name) { return of_contents(sha256("name\n" + name)); }

/// COCO's photo 139 is 000000000139.jpg in a folder, and COCO_val2014_000000000139.jpg in an older release.
/// A short name such as 1.jpg says nothing without its folder.
void add_stem(const std::string& file_name, std::set<std::string>& fingerprints) {
  constexpr std::size_t telling_length = 8;
  const std::string stem = lower_case(Path(with_forward_slashes(file_name)).stem().string());
  if (stem.size() < telling_length) return;
  const auto number = parse_integer(stem.starts_with("coco_") ? stem.substr(stem.rfind('_') + 1) : stem);
  fingerprints.insert(of_name(number ? std::to_string(*number) : stem));
}

}  // namespace

void ExcludedPhotos::add_contents(std::string_view digest) { fingerprints.insert(of_contents(digest)); }

void ExcludedPhotos::add_address(std::string_view url) {
  // Some files give every photo the address of their project's page.
  static const std::set<std::string> pictures = {".jpg", ".jpeg", ".png"};
  const std::string address(url);
  if (is_web_address(address) && pictures.contains(lower_case(Path(address).extension().string())))
    fingerprints.insert(of_name(address.substr(address.find(':'))));
}

void ExcludedPhotos::add_names(const std::string& id, const std::string& file_name) {
  fingerprints.insert(of_name(id));
  add_stem(id, fingerprints);
  add_stem(file_name, fingerprints);
}

bool ExcludedPhotos::lists(const Photo& photo) const {
  if (fingerprints.empty()) return false;
  ExcludedPhotos own;
  own.add_names(photo.id, photo.file_name);
  own.add_address(photo.url);
  own.add_address(photo.download_url);
  return std::ranges::any_of(own.fingerprints,
                             [&](const std::string& print) { return fingerprints.contains(print); });
}

bool ExcludedPhotos::contains(const Dataset& dataset, const Photo& photo) const {
  if (lists(photo)) return true;
  if (fingerprints.empty() || !dataset.is_available(photo)) return false;
  const Path path = dataset.path_of(photo);
  try {
    return fingerprints.contains(of_contents(sha256(read_file(path))));
  } catch (const Error&) {
    // A file that cannot be read makes no stimulus, and is named when it is used.
    return false;
  }
}

}  // namespace stimforge
