#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace stimforge {

using Path = std::filesystem::path;

/// An open file for reading at any offset, from any thread. Errors name the file.
class InputFile {
 public:
  explicit InputFile(Path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  /// Fills all of `bytes`.
  void read(std::uint64_t offset, std::span<char> bytes) const;

 private:
  Path path_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

std::string read_file(const Path& path);
/// As UTF-8, from UTF-8 or marked UTF-16. Any other encoding is an error that says how to save the file.
std::string read_text(const Path& path);

/// A file that appears under its name whole, on commit(), or not at all. Its folder is made if need be.
class AtomicFile {
 public:
  explicit AtomicFile(Path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

  /// Whether `path` is what a killed writer leaves behind.
  static bool is_leftover(const Path& path);

 private:
  Path path_;
  Path temporary_;
  int descriptor_;
};

void write_file(const Path& path, std::string_view bytes);
/// Adds to the end of a file. A kill can leave part of `bytes`.
void append_file(const Path& path, std::string_view bytes);
void make_folder(const Path& folder);

/// A name from a data file, which may have been written on Windows.
std::string with_forward_slashes(std::string name);
/// Whether a relative path stays inside the folder it starts from.
bool stays_inside(const Path& relative);
/// `folder / relative`, or an error if a name taken from a data file would lead outside `folder`.
Path path_within(const Path& folder, const Path& relative);

}  // namespace stimforge
