#pragma once

#include <mutex>
#include <set>
#include <string>

#include "stimforge/imageset/rerun/earlier_work.hpp"
#include "stimforge/imageset/run/item.hpp"
#include "stimforge/imageset/run/stimulus_maker.hpp"

namespace stimforge {

/// Writes stimuli into a set's folder, from any thread, and never over a picture that someone has retouched.
class StimulusSaver {
 public:
  explicit StimulusSaver(const EarlierWork& earlier) : earlier_(earlier) {}

  /// Returns the stimulus's row. A failure to write is a FatalError.
  ManifestRow save(Stimulus stimulus, const Item& item);
  /// Names the pictures that were in the way.
  void report(const Progress& progress) const;

 private:
  /// `listed_digest` is empty if no earlier run listed the file.
  void write(const std::string& name, const std::string& bytes, const std::string& listed_digest);

  const EarlierWork& earlier_;
  std::mutex mutex_;
  std::set<std::string> retouched_;
  std::set<std::string> moved_;
};

}  // namespace stimforge
