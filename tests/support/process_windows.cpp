#ifdef _WIN32

#include <cstdlib>

#include <windows.h>

#include "stimforge/core/error.hpp"
#include "support/process.hpp"

namespace stimforge::test {
namespace {

/// As the C library splits a command line: backslashes are special only before a quote.
std::string in_quotes(const std::string& word) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') quoted.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    quoted += letter;
  }
  return quoted.append(backslashes, '\\') + '"';
}

std::wstring widened(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size));
  return wide;
}

HANDLE inherited_file(const Path& path) {
  SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
  return CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, &inherited, CREATE_NEW,
                     0, nullptr);
}

}  // namespace

Process::Process(Words arguments, const Path& program) {
  std::string line = in_quotes(program.string());
  for (const Word& word : arguments) line += ' ' + in_quotes(word);
  STARTUPINFOW start{};
  start.cb = sizeof(start);
  start.dwFlags = STARTF_USESTDHANDLES;
  start.hStdOutput = inherited_file(streams_ / "out");
  start.hStdError = inherited_file(streams_ / "err");
  PROCESS_INFORMATION started{};
  const bool runs = CreateProcessW(nullptr, widened(line).data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                                   &start, &started);
  CloseHandle(start.hStdOutput);
  CloseHandle(start.hStdError);
  if (!runs) fail("cannot start {}", program.string());
  CloseHandle(started.hThread);
  id_ = reinterpret_cast<std::intptr_t>(started.hProcess);
}

void Process::kill() const { TerminateProcess(reinterpret_cast<HANDLE>(id_), static_cast<UINT>(-9)); }

Outcome Process::wait() {
  const auto process = reinterpret_cast<HANDLE>(id_);
  DWORD status = 0;
  WaitForSingleObject(process, INFINITE);
  GetExitCodeProcess(process, &status);
  CloseHandle(process);
  return {static_cast<int>(status), read_file(streams_ / "out"), read_file(streams_ / "err")};
}

void set_variable(const char* name, const char* value) { _putenv_s(name, value); }

}  // namespace stimforge::test

#endif
