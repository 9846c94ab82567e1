#pragma once

#include <functional>
#include <string>
#include <vector>

#include "support/toy_study.hpp"

namespace stimforge::test {

/// A command that writes into the folder `out` of a toy study.
struct Job {
  Words command;
  /// What a user takes for the sign that it is done.
  std::string last_file;
  /// Fills the folder with what an earlier command left there.
  std::function<void()> before = [] {};
  /// Whether it has the folder to itself, and whether a second run then waits instead of being refused.
  enum class Folder { shared, refuses, waits } folder = Folder::refuses;
};

/// Each kind of writing, in a subcase of its own.
void for_each_job(const std::function<void(const ToyStudy&, const Job&)>& check);

}  // namespace stimforge::test
