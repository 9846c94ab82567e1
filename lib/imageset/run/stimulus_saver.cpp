#include "stimforge/imageset/run/stimulus_saver.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/wording.hpp"
#include "stimforge/imageset/store/file_check.hpp"
#include "stimforge/imageset/store/set_folder.hpp"
#include "stimforge/io/sha256.hpp"

namespace stimforge {

ManifestRow StimulusSaver::save(Stimulus stimulus, const Item& item) {
  ManifestRow& row = stimulus.row;
  const std::string& source = item.source->id;
  ManifestRow listed = earlier_.rows_of(source, item.view)[row.at("stimulus_id")];
  if (row["mask"] == mask_name(source)) {
    listed["mask_sha256"] = earlier_.source_mask_digest(source);
    // Kept stimuli share the source's mask, which another build might encode differently.
    if (FileCheck(earlier_.folder).has(row["mask"], listed["mask_sha256"])) {
      row["mask_sha256"] = listed["mask_sha256"];
      stimulus.mask_png.clear();
    }
  }
  try {
    // The image first, since a later run goes by images to find what a killed one had yet to list.
    write(row.at("filename"), stimulus.png, listed["sha256"]);
    if (!stimulus.mask_png.empty()) write(row.at("mask"), stimulus.mask_png, listed["mask_sha256"]);
  } catch (const Error& error) {
    throw FatalError(error.what());
  }
  return std::move(row);
}

void StimulusSaver::write(const std::string& name, const std::string& bytes,
                          const std::string& listed_digest) {
  const Path path = earlier_.folder / name;
  if (std::filesystem::is_regular_file(path)) {
    // The views of a source share its mask.
    const std::scoped_lock lock(mutex_);
    const std::string found = std::filesystem::exists(path) ? read_file(path) : "";
    if (found == bytes) return;
    if (sha256(found) != listed_digest && compare_pictures(found, bytes) == Likeness::other) {
      (listed_digest.empty() ? moved_ : retouched_).insert(path.string());
      if (!listed_digest.empty()) return;
      // It may as well be what a killed run made from other inputs.
      set_aside(earlier_.folder, name);
    }
  }
  write_file(path, bytes);
}

void StimulusSaver::report(const Progress& progress) const {
  if (!retouched_.empty()) {
    progress.note(fmt::format(
        "Left as they are, since they were retouched after they were made: {}. The set will not verify until "
        "you move them out and run this again. To use such pictures, make a new set of them with --images.",
        first_few({retouched_.begin(), retouched_.end()})));
  }
  if (!moved_.empty()) {
    progress.note(fmt::format(
        "Moved to {}, since they are neither in the manifest nor what the recipe makes: {}.",
        (earlier_.folder / set_files::replaced).string(), first_few({moved_.begin(), moved_.end()})));
  }
}

}  // namespace stimforge
