#include "stimforge/report/results_folder.hpp"

#include <algorithm>
#include <set>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/io/folder_lock.hpp"
#include "stimforge/io/paths.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/io/system/system.hpp"
#include "stimforge/report/results_ledger.hpp"

namespace stimforge::analysis {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> names_of(const Files& files) {
  std::vector<std::string> names;
  for (const auto& file : files) names.push_back(file.first);
  return names;
}

void remove_emptied_folders(const Path& folder, const std::string& name) {
  std::error_code not_empty;
  for (Path parent = Path(name).parent_path(); !parent.empty(); parent = parent.parent_path()) {
    if (!os::is_link(folder / parent)) fs::remove(folder / parent, not_empty);
  }
}

/// Why the file may not be replaced, and the way out; empty if it may.
std::string objection(const Path& path, const std::string& command, const WrittenFile* written) {
  const bool plain = fs::is_regular_file(path);
  if (written == nullptr && plain && fs::is_empty(path)) return {};
  if (written == nullptr || !plain) return "it exists, and is not an earlier result; move it";
  if (written->command != command)
    return fmt::format("it is a result of `stimforge {}`; move those results", written->command);
  if (written->digest != unknown_digest && written->digest != sha256(read_file(path)))
    return "it has been edited since it was written; rename it";
  return {};
}

Path vacant_subfolder(const Path& folder, const std::string& stem) {
  Path path = folder / stem;
  for (int number = 2; fs::exists(fs::symlink_status(path)); ++number)
    path = folder / fmt::format("{}-{}", stem, number);
  return path;
}

/// Any that may have been edited are moved aside instead.
void remove_earlier_results(const Path& folder, const std::string& command, const Ledger& ledger,
                            const Path& aside) {
  for (const auto& [name, written] : ledger) {
    if (written.command != command) continue;
    if (written.digest == unknown_digest) {
      make_folder((aside / name).parent_path());
      fs::rename(folder / name, aside / name);
    } else {
      fs::remove(folder / name);
    }
  }
}

}  // namespace

std::string file_name_for(const std::string& name) {
  constexpr std::size_t longest = 100;
  std::string safe;
  for (const char letter : lower_case(name.substr(0, longest))) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    safe += plain                  ? std::string(1, letter)
            : (letter & 0x80) != 0 ? fmt::format("{:x}", static_cast<unsigned char>(letter))
                                   : "_";
  }
  return safe;
}

void check_results_folder(const Path& folder, const std::string& command,
                          const std::vector<std::string>& names, const std::vector<Path>& inputs) {
  if (fs::exists(folder) && !fs::is_directory(folder))
    fail("{}: it is a file, and results need a folder", folder.string());
  const Ledger ledger = read_ledger(folder);
  std::set<std::string> touched(names.begin(), names.end());
  for (const auto& [name, written] : ledger) {
    if (written.command == command) touched.insert(name);
  }
  std::set<Path> read;
  for (const Path& input : inputs) read.insert(real_path(input));
  for (const std::string& name : touched) {
    const Path path = path_within(folder, name);
    if (!fs::exists(fs::symlink_status(path))) continue;
    if (read.contains(real_path(path)))
      fail("{}: it is an input; choose another place for the results", path.string());
    const std::string reason = objection(path, command, ledger.contains(name) ? &ledger.at(name) : nullptr);
    if (!reason.empty()) fail("{}: {}, or choose another place for the results", path.string(), reason);
  }
}

void write_results(const Path& folder, const std::string& command, const Files& files,
                   const std::vector<Path>& inputs, const Progress& progress) {
  const std::vector<std::string> names = names_of(files);
  // It waits, since the results in hand may have taken hours.
  const FolderLock lock(folder, FolderLock::IfTaken::wait);
  check_results_folder(folder, command, names, inputs);
  const Ledger earlier = read_ledger(folder);
  Ledger ledger = earlier;
  std::erase_if(ledger, [&](const auto& entry) { return entry.second.command == command; });
  for (const auto& [name, bytes] : files) ledger[name] = {command, sha256(bytes)};

  const Path staging = folder / staging_folder;
  const bool was_whole = !fs::exists(staging);
  std::error_code ignored;
  try {
    for (const auto& [name, bytes] : files) write_file(path_within(staging, name), bytes);
    write_file(staging / ledger_file, ledger_text(ledger));
    for (const std::string& name : names) make_folder((folder / name).parent_path());
  } catch (const Error&) {
    if (was_whole) fs::remove_all(staging, ignored);
    throw;
  }
  // All go before any comes, so that old and new results are never mixed.
  const Path aside = vacant_subfolder(folder, "earlier-results");
  remove_earlier_results(folder, command, earlier, aside);
  fs::rename(staging / ledger_file, folder / ledger_file);
  for (const std::string& name : names) fs::rename(staging / name, folder / name);
  for (const auto& entry : earlier) remove_emptied_folders(folder, entry.first);
  fs::remove_all(staging, ignored);
  if (fs::exists(aside)) {
    progress.note(
        fmt::format("The earlier results are now in {}, since they have no record that would show an edit.",
                    aside.string()));
  }
}

}  // namespace stimforge::analysis
