#include <thread>

#include "support/checks.hpp"
#include "support/toy_study.hpp"

namespace stimforge::test {
namespace {

// Unlike the other tests here, it needs nothing of Linux.
TEST_CASE("a run that is killed from outside leaves its folder unlocked, and a rerun finishes") {
  const ToyStudy study({.views = 20});
  const auto whole = hash_tree(study.generate("whole"));
  Process run({"generate", study / "toy.toml", "--annotations", study / "instances.json", "--images",
               study / "photos", "--out", study / "out", "--threads", "1"});
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!std::filesystem::exists(study / "out/images") && std::chrono::steady_clock::now() < give_up)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  run.kill();
  run.wait();
  REQUIRE(std::filesystem::exists(study / "out/images"));
  CHECK((hash_tree(study.generate("out")) == whole));
}

}  // namespace
}  // namespace stimforge::test
