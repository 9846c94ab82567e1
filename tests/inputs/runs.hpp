#pragma once

#include "support/checks.hpp"
#include "support/process.hpp"

namespace stimforge::test {

inline Outcome succeed(Words arguments) {
  Outcome outcome = run_stimforge(std::move(arguments));
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  return outcome;
}

inline void check_refusal(const Outcome& outcome, std::initializer_list<std::string_view> phrases) {
  CHECK_MESSAGE(outcome.status == 1, outcome.err);
  check_mentions(outcome.err, phrases);
}

}  // namespace stimforge::test
