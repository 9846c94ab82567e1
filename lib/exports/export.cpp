#include "stimforge/exports/export.hpp"

#include <algorithm>
#include <array>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/exports/formats.hpp"
#include "stimforge/imageset/set_folder.hpp"
#include "stimforge/imageset/verify.hpp"
#include "stimforge/io/temporary_folder.hpp"

namespace stimforge {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view name;
  void (*write)(const ExportJob&);
  bool is_task;
};

constexpr std::array formats = {Format{"brainscore", write_brainscore, false},
                                Format{"psychopy", write_psychopy, true},
                                Format{"jspsych", write_jspsych, true}, Format{"mworks", write_mworks, true},
                                Format{"coco", write_coco, false}};

const Format& find_format(const ExportOptions& options) {
  const auto* format = std::ranges::find(formats, options.format, &Format::name);
  if (format == formats.end()) throw UsageError(unknown_name("format", options.format, export_formats()));
  if (!format->is_task && options.task != TaskOptions())
    fail<UsageError>("the format {} has no trials, so it takes no options for them", format->name);
  if (!options.jspsych.empty() && format->write != write_jspsych)
    fail<UsageError>("--jspsych is only for the format jspsych");
  if (!options.name.empty() && format->write != write_brainscore)
    fail<UsageError>("--name is only for the format brainscore");
  return *format;
}

using Writer = std::function<void(const Path& folder)>;

/// Files beside the export, such as the data collected with it, do not matter.
bool holds_already(const Path& folder, const Writer& write) {
  const TemporaryFolder fresh;
  write(fresh.path());
  return std::ranges::all_of(fs::recursive_directory_iterator(fresh.path()), [&](const auto& entry) {
    const Path twin = folder / entry.path().lexically_relative(fresh.path());
    return entry.is_directory() || (fs::is_regular_file(twin) && read_file(twin) == read_file(entry));
  });
}

/// Writes into a hidden folder, and moves its contents out once all are there: the images first, so that
/// nothing ever lists one that is missing.
void write_whole(const Path& folder, const Writer& write) {
  const FolderClaim claim(folder);
  if (!is_vacant(folder)) fail("{}: another run has written to this folder", folder.string());
  // is_vacant() passes over this extension, so a killed export does not stand in the way of the next.
  const Path hidden = folder / ".export.stimforge-partial";
  fs::remove_all(hidden);
  try {
    write(hidden);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(hidden, ignored);
    throw;
  }
  std::vector<Path> entries{fs::directory_iterator(hidden), fs::directory_iterator()};
  std::ranges::partition(
      entries, [](const Path& path) { return fs::is_directory(path) || path.extension() == ".zip"; });
  for (const Path& entry : entries) fs::rename(entry, folder / entry.filename());
  fs::remove(hidden);
}

}  // namespace

std::vector<std::string> export_formats() {
  std::vector<std::string> names(formats.size());
  std::ranges::transform(formats, names.begin(), &Format::name);
  return names;
}

void export_set(const Path& set, const Path& folder, const ExportOptions& options, const Progress& progress) {
  const Format& format = find_format(options);
  const Imageset imageset(set);
  verify_files(imageset, progress);
  const Progress silent;
  const bool is_new = is_vacant(folder);
  const Writer write = [&](const Path& place) {
    format.write({imageset, place, options, is_new ? progress : silent});
  };
  if (is_new) return write_whole(folder, write);
  if (!holds_already(folder, write))
    fail("{} is not empty, and was left untouched; choose another folder", folder.string());
  progress.note(fmt::format("{} holds this export already.", folder.string()));
}

}  // namespace stimforge
