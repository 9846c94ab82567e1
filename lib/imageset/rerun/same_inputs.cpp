#include "stimforge/imageset/rerun/same_inputs.hpp"

#include <opencv2/core.hpp>

#include "stimforge/imageset/run/provenance.hpp"
#include "stimforge/imageset/store/file_check.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {

bool has_same_inputs(const Plan& plan, const Source& source, const EarlierWork& earlier, MeshCache& meshes) {
  const std::string source_digest = inputs_digest(source, read_file(source.dataset->path_of(source.photo())));
  std::map<std::pair<std::string, std::string>, std::string> digests;
  return earlier.all_rows(source.id, [&](const ManifestRow& row, int) {
    const std::string& donors = row.at("donor_image_id");
    std::string& digest = digests[{donors, row.at("mesh")}];
    if (digest.empty())
      digest = stimulus_inputs_digest(plan, source, source_digest, donors, row.at("mesh"), meshes);
    return digest == row.at("inputs_sha256");
  });
}

bool has_same_soft_mask(const Plan& plan, const Source& source, const EarlierWork& earlier) {
  const std::string listed = earlier.source_mask_digest(source.id);
  if (listed.empty()) return true;
  const cv::Mat mask =
      frame_photo(*source.dataset, source.instance(), plan.recipe.frame_for(source.condition),
                  read_file(source.dataset->path_of(source.photo())))
          .scene.mask;
  if (mask.empty()) return false;
  if (sha256(encode_png(mask)) == listed) return true;
  // Another build may round or compress it differently.
  const std::string name = mask_name(source.id);
  if (!FileCheck(earlier.folder()).has(name, listed)) return false;
  const cv::Mat stored = read_image(earlier.folder() / name).pixels;
  return stored.size() == mask.size() && stored.type() == mask.type() &&
         cv::norm(stored, mask, cv::NORM_INF) <= 1;
}

}  // namespace stimforge
