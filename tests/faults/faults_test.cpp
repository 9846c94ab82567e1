#include <algorithm>
#include <csignal>
#include <set>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "faults/jobs.hpp"
#include "stimforge/core/random.hpp"
#include "support/checks.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;
using Tree = std::map<std::string, std::string>;

constexpr const char* preload = "LD_PRELOAD=" FAULT_INJECTOR;

Tree without_leftovers(Tree tree) {
  std::erase_if(tree,
                [](const auto& file) { return file.first.find(".stimforge-partial") != std::string::npos; });
  return tree;
}

/// Waits until a run has paused at the study's pipe, and holds it there.
class Pause {
 public:
  explicit Pause(const ToyStudy& study) : pipe_(::open((study / "pipe").c_str(), O_WRONLY | O_CLOEXEC)) {}
  void end() { ::close(std::exchange(pipe_, -1)); }

 private:
  int pipe_;
};

/// A job's folder as it is before and after a run that nothing disturbs.
class Bench {
 public:
  Bench(const ToyStudy& study, const Job& job) : study_(study), job_(job), out_(study / "out") {
    make_folder(out_);
    job.before();
    fs::copy(out_, study / "before", fs::copy_options::recursive);
    before_ = hash_tree(out_);
    const Outcome outcome = start({"FAULT=count"}).wait();
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    changes_ = std::stoi(outcome.out);
    after_ = hash_tree(out_);
    REQUIRE((after_ != before_));
    reset();
  }

  [[nodiscard]] int changes() const { return changes_; }

  /// The first and last changes, where the order matters most, and some between. STIMFORGE_EVERY_MOMENT=1
  /// gives all.
  [[nodiscard]] std::set<int> moments(int at_each_end, int between) const {
    std::set<int> chosen;
    const bool wants_all = std::getenv("STIMFORGE_EVERY_MOMENT") != nullptr;  // NOLINT(concurrency-mt-unsafe)
    for (int i = 0; i < (wants_all ? changes_ : std::min(at_each_end, changes_)); ++i)
      chosen.insert({i, changes_ - 1 - i});
    Random random(changes_);
    for (int i = 0; i < between; ++i) chosen.insert(static_cast<int>(random.bits() % changes_));
    return chosen;
  }

  /// On one thread, so that a moment is the same in each run. `prefix` is what env takes before the program.
  [[nodiscard]] Process start(Words prefix) const {
    prefix.insert(prefix.begin(), preload);
    prefix.push_back(program_path());
    prefix.insert(prefix.end(), job_.command.begin(), job_.command.end());
    prefix.insert(prefix.end(), {"--threads", "1"});
    return Process(prefix, "/usr/bin/env");
  }
  [[nodiscard]] Process start(const std::string& fault, int moment) const {
    return start(
        {"FAULT=" + fault, fmt::format("FAULT_AT={}", moment), "FAULT_PIPE=" + (study_ / "pipe").string()});
  }

  void check_untouched() const { CHECK((hash_tree(out_) == before_)); }

  /// What looks complete is wholly the old result or wholly the new, and a rerun gives the new.
  void check_recovers() const {
    const bool is_marked = std::ranges::any_of(fs::directory_iterator(out_), [](const Path& entry) {
      return entry.filename().string().starts_with("UNFINISHED");
    });
    const Tree left = without_leftovers(hash_tree(out_));
    if (!is_marked && fs::exists(out_ / job_.last_file)) CHECK((left == before_ || left == after_));
    const Outcome rerun = run_stimforge(job_.command);
    CHECK_MESSAGE(rerun.status == 0, rerun.err);
    check_finished();
  }

  void check_finished() const {
    // In a folder that it shares, a command cannot tell a killed writer's hidden file from a living one's.
    const Tree tree = hash_tree(out_);
    CHECK(((job_.folder == Job::Folder::shared ? without_leftovers(tree) : tree) == after_));
    reset();
  }

 private:
  void reset() const {
    fs::remove_all(out_);
    fs::copy(study_ / "before", out_, fs::copy_options::recursive);
  }

  const ToyStudy& study_;
  const Job& job_;
  Path out_;
  Tree before_;
  Tree after_;
  int changes_ = 0;
};

TEST_CASE("a kill or Ctrl-C at any moment leaves nothing that passes for complete, and a rerun finishes") {
  for_each_job([](const ToyStudy& study, const Job& job) {
    const Bench bench(study, job);
    for (const int moment : bench.moments(4, 2)) {
      CAPTURE(moment);
      const bool is_kill = moment % 2 == 0;
      CHECK(bench.start(is_kill ? "kill" : "ctrl-c", moment).wait().status == -(is_kill ? SIGKILL : SIGINT));
      bench.check_recovers();
    }
  });
}

TEST_CASE("a full disk ends a run with one message, and a rerun finishes") {
  for_each_job([](const ToyStudy& study, const Job& job) {
    const Bench bench(study, job);
    for (const int moment : bench.moments(1, 3)) {
      CAPTURE(moment);
      const Outcome outcome = bench.start("full", moment).wait();
      // The last changes need no space.
      if (outcome.status == 0 && moment > 0) {
        bench.check_finished();
        continue;
      }
      CHECK(outcome.status == 1);
      check_mentions(outcome.err, {"No space left", (study / "out").string()});
      CHECK(outcome.err.find("No space left") == outcome.err.rfind("No space left"));
      bench.check_recovers();
    }
    CHECK(bench.start({"prlimit", "--fsize=100"}).wait().status == 1);
    bench.check_recovers();
  });
}

TEST_CASE("a read-only folder is named and left as it is") {
  for_each_job([](const ToyStudy& study, const Job& job) {
    const Bench bench(study, job);
    fs::permissions(study / "out", fs::perms::owner_read | fs::perms::owner_exec);
    const Outcome outcome = bench.start("unprivileged", 0).wait();
    fs::permissions(study / "out", fs::perms::owner_all);
    CHECK(outcome.status == 1);
    check_mentions(outcome.err, {"Permission denied", (study / "out").string()});
    bench.check_untouched();
  });
}

TEST_CASE("a second run into a folder is refused or takes its turn, and the result is whole") {
  for_each_job([](const ToyStudy& study, const Job& job) {
    const Bench bench(study, job);
    REQUIRE(::mkfifo((study / "pipe").c_str(), 0600) == 0);
    Process first = bench.start("pause", bench.changes() / 2);
    Pause pause(study);
    Process second(job.command);
    if (job.folder == Job::Folder::waits) pause.end();
    const Outcome outcome = second.wait();
    pause.end();
    CHECK(first.wait().status == 0);
    CHECK(outcome.status == (job.folder == Job::Folder::refuses ? 1 : 0));
    if (outcome.status != 0) check_mentions(outcome.err, {"another run"});
    bench.check_finished();
  });
}

TEST_CASE("two machines whose processes have the same id can write into one folder at once") {
  const ToyStudy study;
  REQUIRE(::mkfifo((study / "pipe").c_str(), 0600) == 0);
  const auto apply = [&](const std::string& fault, const std::string& photo, const std::string& out) {
    return Process({preload, "FAULT=" + fault, "FAULT_AT=1", "FAULT_PROCESS_ID=7",
                    "FAULT_PIPE=" + (study / "pipe").string(), program_path(), "apply",
                    study / "photos" / photo, "--out", study / out},
                   "/usr/bin/env");
  };
  Process first = apply("pause", "1.png", "first.png");
  Pause pause(study);
  CHECK(apply("", "2.png", "second.png").wait().status == 0);
  pause.end();
  REQUIRE(first.wait().status == 0);
  CHECK((read_file(study / "first.png") == read_file(study / "photos/1.png")));
  CHECK((read_file(study / "second.png") == read_file(study / "photos/2.png")));
}

}  // namespace
}  // namespace stimforge::test
