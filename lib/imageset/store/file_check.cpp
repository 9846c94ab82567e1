#include "stimforge/imageset/store/file_check.hpp"

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {

bool FileCheck::has(const std::string& name, const std::string& digest) {
  if (digest.empty()) return false;
  const auto [file, is_new] = digests_.try_emplace(name);
  if (is_new && stays_inside(name) && std::filesystem::is_regular_file(folder_ / name))
    file->second = sha256(read_file(folder_ / name));
  return file->second == digest;
}

bool FileCheck::has_files_of(const ManifestRow& row) {
  return (row.at("mask").empty() || has(row.at("mask"), row.at("mask_sha256"))) &&
         has(row.at("filename"), row.at("sha256"));
}

Likeness compare_pictures(std::string_view found, std::string_view made) {
  if (found == made) return Likeness::same;
  try {
    const cv::Mat a = decode_image(found).flattened();
    const cv::Mat b = decode_image(made).pixels;
    const bool is_same = a.size() == b.size() && a.type() == b.type() && cv::norm(a, b, cv::NORM_INF) == 0;
    return is_same ? Likeness::same : Likeness::other;
  } catch (const Error&) {
    return Likeness::damaged;
  }
}

}  // namespace stimforge
