#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/paths.hpp"

namespace stimforge::test {

/// An argument of a program. On Windows a path does not become a string by itself.
struct Word : std::string {
  // NOLINTBEGIN(google-explicit-constructor)
  Word(const char* text) : std::string(text) {}
  Word(std::string text) : std::string(std::move(text)) {}
  Word(const Path& path) : std::string(path.string()) {}
  // NOLINTEND(google-explicit-constructor)
};

struct Words : std::vector<Word> {
  using vector::vector;
  // NOLINTNEXTLINE(google-explicit-constructor)
  Words(const std::vector<std::string>& texts) : vector(texts.begin(), texts.end()) {}
};

struct Outcome {
  /// The exit status, or minus the signal that ended the process.
  int status;
  std::string out;
  std::string err;
};

/// A running stimforge program. No shell sees the arguments.
class Process {
 public:
  explicit Process(Words arguments, const Path& program = program_path());
  void kill() const;
  Outcome wait();

 private:
  Scratch streams_;
  std::intptr_t id_ = 0;
};

inline Outcome run_stimforge(Words arguments) { return Process(std::move(arguments)).wait(); }

/// For this process and those that it starts. No other thread may be reading the environment.
void set_variable(const char* name, const char* value);

}  // namespace stimforge::test
