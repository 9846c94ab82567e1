#pragma once

#include <string>
#include <vector>

#include <sys/types.h>

#include "support/paths.hpp"

namespace stimforge::test {

struct Outcome {
  /// The exit status, or minus the signal that ended the process.
  int status;
  std::string out;
  std::string err;
};

/// A running stimforge program. No shell sees the arguments.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments, const Path& program = program_path());
  void kill() const;
  Outcome wait();

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

inline Outcome run_stimforge(std::vector<std::string> arguments) {
  return Process(std::move(arguments)).wait();
}

}  // namespace stimforge::test
