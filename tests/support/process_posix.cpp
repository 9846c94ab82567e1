#ifndef _WIN32

#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stimforge/core/error.hpp"
#include "support/process.hpp"

// NOLINTNEXTLINE(readability-redundant-declaration): no header has it on macOS.
extern char** environ;

namespace stimforge::test {

Process::Process(Words arguments, const Path& program) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (streams_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (streams_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  pid_t id = 0;
  const int error = posix_spawn(&id, program.c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot start {}", program.string());
  id_ = id;
}

void Process::kill() const { ::kill(static_cast<pid_t>(id_), SIGKILL); }

Outcome Process::wait() {
  int status = 0;
  ::waitpid(static_cast<pid_t>(id_), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(streams_ / "out"),
          read_file(streams_ / "err")};
}

void set_variable(const char* name, const char* value) {
  ::setenv(name, value, 1);  // NOLINT(concurrency-mt-unsafe)
}

}  // namespace stimforge::test

#endif
