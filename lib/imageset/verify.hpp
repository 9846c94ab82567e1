#pragma once

#include "stimforge/imageset/manifest.hpp"
#include "stimforge/imageset/plan.hpp"

namespace stimforge {

// Each notes every fault that it finds, and then throws if there was any. Neither writes anything.

/// That every file is there with its listed hash, and that there are no others among them.
void verify_files(const Imageset& set, const Progress& progress = {});

/// Whether `inputs` says anything of a set's sources, so that verifying it includes a rebuild.
bool gives_sources(const Inputs& inputs);

/// That the set's own recipe and selection, run on these sources, give the same bytes and the same manifest.
void verify_rebuild(const Imageset& set, Inputs inputs, const Registry& registry,
                    const Progress& progress = {});

}  // namespace stimforge
