#ifdef _WIN32

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <random>
#include <string>
#include <thread>

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include "stimforge/io/system/system.hpp"

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 13
#error "This C++ library misreads accents in file names (GCC bug 95048). Use that of GCC 13 or later."
#endif

namespace stimforge::os {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

UINT earlier_code_page = 0;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

[[noreturn]] void fail_with(std::errc code) { throw std::system_error(std::make_error_code(code)); }

[[noreturn]] void fail_with(DWORD code = GetLastError()) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
      fail_with(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED:
      fail_with(std::errc::permission_denied);
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
      fail_with(std::errc::text_file_busy);
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
      fail_with(std::errc::no_space_on_device);
    case ERROR_FILENAME_EXCED_RANGE:
      fail_with(std::errc::filename_too_long);
    case ERROR_INVALID_NAME:
      fail_with(std::errc::illegal_byte_sequence);
    default:
      throw std::system_error(static_cast<int>(code), std::system_category());
  }
}

/// Windows reports a name that is too long as one that does not exist.
[[noreturn]] void fail_for(const path& file, DWORD code = GetLastError()) {
  const bool is_long = GetFullPathNameW(file.c_str(), 0, nullptr, nullptr) > MAX_PATH;
  const bool has_folder = GetFileAttributesW(file.parent_path().c_str()) != INVALID_FILE_ATTRIBUTES;
  fail_with(code == ERROR_PATH_NOT_FOUND && is_long && has_folder ? ERROR_FILENAME_EXCED_RANGE : code);
}

/// Without a word, Windows would take these for a device, a hidden part of another file, or a shorter name.
void check_name(const path& file) {
  const std::wstring name = file.filename().native();
  std::wstring stem = name.substr(0, name.find(L'.'));
  CharUpperBuffW(stem.data(), static_cast<DWORD>(stem.size()));
  if (stem.size() == 4 && stem[3] >= L'1' && stem[3] <= L'9') stem[3] = L'1';
  constexpr std::array<std::wstring_view, 6> devices = {L"CON", L"PRN", L"AUX", L"NUL", L"COM1", L"LPT1"};
  if (std::ranges::count(devices, stem) > 0 || name.find_first_of(L"<>:\"|?*") != std::wstring::npos ||
      name.ends_with(L'.') || name.ends_with(L' '))
    fail_with(std::errc::illegal_byte_sequence);
}

/// Virus scanners and the search index open every new file for a moment, and while they do, it can be neither
/// renamed nor removed. Returns the last error, or 0.
template <typename Call>
DWORD with_patience(Call succeeds) {
  for (std::chrono::milliseconds pause(1);; pause *= 2) {
    if (succeeds()) return 0;
    const DWORD code = GetLastError();
    const bool may_pass = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION;
    if (!may_pass || pause > std::chrono::seconds(1)) return code;
    std::this_thread::sleep_for(pause);
  }
}

bool may_remove(const path& file) {
  HANDLE opened = CreateFileW(file.c_str(), DELETE, share_all, nullptr, OPEN_EXISTING, 0, nullptr);
  return opened != INVALID_HANDLE_VALUE && CloseHandle(opened) != 0;
}

int as_descriptor(HANDLE handle) {
  const int file = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_NOINHERIT);
  if (file >= 0) return file;
  CloseHandle(handle);
  fail_with(std::errc::too_many_files_open);
}

HANDLE handle_of(int file) { return reinterpret_cast<HANDLE>(_get_osfhandle(file)); }

DWORD transfer_size(std::size_t wanted) { return static_cast<DWORD>(std::min(wanted, largest_transfer)); }

}  // namespace

int open(const path& file, Use use) {
  if (use != Use::read) check_name(file);
  const DWORD access = use == Use::read     ? GENERIC_READ
                       : use == Use::append ? FILE_APPEND_DATA
                                            : GENERIC_WRITE;
  const DWORD creation = use == Use::read ? OPEN_EXISTING : use == Use::append ? OPEN_ALWAYS : CREATE_NEW;
  HANDLE handle = CreateFileW(file.c_str(), access | FILE_READ_ATTRIBUTES, share_all, nullptr, creation,
                              use == Use::read ? FILE_FLAG_BACKUP_SEMANTICS : 0, nullptr);
  if (handle == INVALID_HANDLE_VALUE) fail_for(file);
  return as_descriptor(handle);
}

std::error_code close(int file) noexcept {
  return _close(file) == 0 ? std::error_code() : std::make_error_code(std::errc::io_error);
}

std::optional<std::uint64_t> plain_file_size(int file) {
  BY_HANDLE_FILE_INFORMATION about{};
  if (GetFileType(handle_of(file)) != FILE_TYPE_DISK ||
      !GetFileInformationByHandle(handle_of(file), &about) ||
      (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    return std::nullopt;
  return std::uint64_t{about.nFileSizeHigh} << 32 | about.nFileSizeLow;
}

std::size_t read_some(int file, std::uint64_t offset, std::span<char> bytes) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  if (!ReadFile(handle_of(file), bytes.data(), transfer_size(bytes.size()), &count, &place) &&
      GetLastError() != ERROR_HANDLE_EOF)
    fail_with();
  return count;
}

std::size_t write_some(int file, std::string_view bytes) {
  DWORD count = 0;
  if (!WriteFile(handle_of(file), bytes.data(), transfer_size(bytes.size()), &count, nullptr)) fail_with();
  return count;
}

void replace(const path& from, const path& to) {
  check_name(to);
  const auto move = [&] { return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; };
  const DWORD code = with_patience([&] {
    if (move()) return true;
    if (GetLastError() != ERROR_ACCESS_DENIED || !may_remove(to)) return false;
    // A file that stimforge is reading gives way only to this call, which takes two steps and may stop after
    // one.
    return ReplaceFileW(to.c_str(), from.c_str(), nullptr, 0, nullptr, nullptr) != 0 || move();
  });
  if (code == 0) return;
  // A file that is open elsewhere gets the same error as one that is read-only.
  const bool is_writable = (GetFileAttributesW(to.c_str()) & FILE_ATTRIBUTE_READONLY) == 0;
  fail_for(to, code == ERROR_ACCESS_DENIED && is_writable ? ERROR_SHARING_VIOLATION : code);
}

std::shared_ptr<const char> map(int file, std::uint64_t size) {
  const Handle mapping(CreateFileMappingW(handle_of(file), nullptr, PAGE_READONLY, 0, 0, nullptr),
                       CloseHandle);
  const void* start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
  if (start == nullptr) fail_with();
  return {static_cast<const char*>(start), UnmapViewOfFile};
}

void prefetch(const char* mapping, std::uint64_t size) noexcept {
  WIN32_MEMORY_RANGE_ENTRY range{const_cast<char*>(mapping), size};
  PrefetchVirtualMemory(GetCurrentProcess(), 1, &range, 0);
}

// A file that is shared with nobody is the lock, and Windows removes it even after a kill.
std::optional<int> try_lock(const path& file) {
  HANDLE handle = INVALID_HANDLE_VALUE;
  // Access is denied while the last holder's file is being removed.
  const DWORD code = with_patience([&] {
    handle = CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                         FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    return handle != INVALID_HANDLE_VALUE || GetLastError() == ERROR_SHARING_VIOLATION;
  });
  if (code != 0) fail_for(file, code);
  if (handle == INVALID_HANDLE_VALUE) return std::nullopt;
  return as_descriptor(handle);
}

void unlock(const path& /*file*/, int lock) noexcept { _close(lock); }

// Each user has a folder for temporary files, and what is made there is theirs alone.
void make_private_folder(const path& folder) {
  if (!CreateDirectoryW(folder.c_str(), nullptr)) fail_for(folder);
}

path final_name(const path& existing) {
  HANDLE opened = CreateFileW(existing.c_str(), 0, share_all, nullptr, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (opened == INVALID_HANDLE_VALUE) fail_for(existing);
  const Handle file(opened, CloseHandle);
  // Some virtual drives cannot tell, and then the name stays empty.
  std::wstring name(GetFinalPathNameByHandleW(opened, nullptr, 0, 0) + 1, L'\0');
  name.resize(GetFinalPathNameByHandleW(opened, name.data(), static_cast<DWORD>(name.size()), 0));
  // It begins \\?\C:\ on a disk. A network drive keeps its letter, without which MinGW's paths go wrong.
  if (name.size() > 5 && name[5] == L':') return name.substr(4);
  return std::filesystem::canonical(existing);
}

bool is_link(const path& entry) noexcept {
  WIN32_FIND_DATAW found{};
  HANDLE search = FindFirstFileW(entry.c_str(), &found);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  // OneDrive's files are reparse points too, but of another kind.
  return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(found.dwReserved0);
}

std::uint64_t random_bits() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

bool is_terminal(std::FILE* stream) {
  HANDLE console = handle_of(_fileno(stream));
  DWORD mode = 0;
  return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void start_program() {
  earlier_code_page = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

void end_program(int status) {
  std::fflush(nullptr);
  // The console outlives the program.
  SetConsoleOutputCP(earlier_code_page);
  // Static destructors are passed over: in MinGW's pthreads, one can wait for ever for a worker that is
  // ending too.
  TerminateProcess(GetCurrentProcess(), status);
  std::abort();
}

}  // namespace stimforge::os

#endif
