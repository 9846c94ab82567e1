#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>

/// All that differs between systems, written once in posix.cpp and once in windows.cpp. Files are the C
/// library's descriptors, hold plain bytes, and are not inherited by other programs. A failure is a
/// std::system_error whose code is a std::errc, if one fits.
namespace stimforge::os {

using std::filesystem::path;

enum class Use { read, create_new, append };

/// Windows and macOS cannot read or write several gigabytes at once.
inline constexpr std::size_t largest_transfer = 1 << 30;

/// Does not wait for a pipe's other end. A folder can be opened for reading.
int open(const path& file, Use use);
/// A network disk may report a failed write only here.
std::error_code close(int file) noexcept;
/// Nothing for a folder, a pipe or a device.
std::optional<std::uint64_t> plain_file_size(int file);
/// Safe to call from many threads. Returns how many bytes it read, which is 0 only at the end of the file.
std::size_t read_some(int file, std::uint64_t offset, std::span<char> bytes);
/// Returns how many bytes it wrote.
std::size_t write_some(int file, std::string_view bytes);
/// Renames in one step, over any file at `to`.
void replace(const path& from, const path& to);

/// The first `size` bytes, at least one. They outlive the descriptor.
std::shared_ptr<const char> map(int file, std::uint64_t size);
/// A hint that all of a mapping will be read.
void prefetch(const char* mapping, std::uint64_t size) noexcept;

/// Makes `file` and holds it against other processes, on other machines too, until unlock() or this process
/// ends. Nothing if another holds it.
std::optional<int> try_lock(const path& file);
/// Also removes the file.
void unlock(const path& file, int lock) noexcept;

/// A new folder, which other users cannot open.
void make_private_folder(const path& folder);
/// The full name of something that exists, without links, and in the case that it has on the disk.
path final_name(const path& existing);
/// Whether it is a symbolic link, or one of Windows' junctions.
bool is_link(const path& entry) noexcept;

/// From the system's own source, so that no two machines give the same.
std::uint64_t random_bits();

/// Whether the stream is a terminal that understands escape codes.
bool is_terminal(std::FILE* stream);
/// Sets up the whole process, so it is for programs only: UTF-8 on the console, the same bytes on standard
/// output everywhere, and an error in place of a signal when a file outgrows its limit.
void start_program();
/// Ends the process that start_program() set up, once its other threads are idle.
[[noreturn]] void end_program(int status);

}  // namespace stimforge::os
