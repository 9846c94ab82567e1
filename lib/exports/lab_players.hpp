#pragma once

#include "stimforge/core/embedded.hpp"
#include "stimforge/io/file.hpp"

namespace stimforge {

// The files of each player, from assets/players.
const EmbeddedFiles& mworks_files();
const EmbeddedFiles& psychopy_files();
const EmbeddedFiles& psychtoolbox_files();

inline void write_player(const EmbeddedFiles& files, const Path& folder) {
  for (const auto& [name, contents] : files) write_file(folder / name, contents);
}

}  // namespace stimforge
