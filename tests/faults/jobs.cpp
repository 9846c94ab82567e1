#include "faults/jobs.hpp"

#include "support/checks.hpp"

namespace stimforge::test {
namespace {

void must_run(const Words& command) {
  const Outcome outcome = run_stimforge(command);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Two observers, who are wrong in every `period`th trial.
Path write_trials(const Path& path, int period) {
  std::string text = "observer,stimulus_id,condition,target,distractor,choice\n";
  for (int i = 0; i < 96; ++i) {
    text += fmt::format("o{},s{},c{},{},{},{}\n", i / 48, i % 8, i % 8 / 4, i % 2, 1 - i % 2,
                        i % period == 0 ? 1 - i % 2 : i % 2);
  }
  write_file(path, text);
  return path;
}

}  // namespace

void for_each_job(const std::function<void(const ToyStudy&, const Job&)>& check) {
  const ToyStudy study({.categories = {"bear", "dog"}, .conditions = "full = []\nswapped = ['swap']"});
  const Path out = study / "out";
  const Words planned = {study / "toy.toml",
                         "--annotations",
                         study / "instances.json",
                         "--images",
                         study / "photos",
                         "--out",
                         out};
  const Words generate = Words{"generate"} + planned;
  const Words select = Words{"select"} + planned;
  Job job;
  SUBCASE("generate") { job = {generate, "manifest.csv"}; }
  SUBCASE("generate, adding a condition") {
    job = {generate, "manifest.csv", [&] { must_run(generate + Words{"--conditions", "full"}); }};
  }
  SUBCASE("select, after a veto") {
    job = {select + Words{"--selection", out / "selection.csv"}, "index.html", [&] {
             must_run(select);
             std::string text = read_file(out / "selection.csv");
             write_file(out / "selection.csv", text.replace(text.find(",,bear"), 2, ",yes,"));
           }};
  }
  SUBCASE("merge") {
    job = {{"merge", study.generate("a", {"--shard", "0/2"}), study.generate("b", {"--shard", "1/2"}),
            "--out", out},
           "manifest.csv"};
  }
  SUBCASE("export of a task") {
    job = {{"export", study.generate("set"), "--format", "psychopy", "--out", out}, "images"};
  }
  SUBCASE("export of an archive") {
    job = {{"export", study.generate("set"), "--format", "brainscore", "--out", out},
           "stimulus_stimulus_set.zip"};
  }
  SUBCASE("masks") {
    job = {{"masks", "--annotations", study / "instances.json", "--out", out},
           "1.png",
           [] {},
           Job::Folder::waits};
  }
  SUBCASE("apply, over an earlier result") {
    const Words apply = {
        "apply",      study / "photos/1.png",
        "--mask",     std::filesystem::directory_iterator(study.generate("set") / "masks")->path(),
        "--out",      out / "image.png",
        "--mask-out", out / "mask.png"};
    job = {apply + Words{"fit"}, "image.png", [apply] { must_run(apply); }, Job::Folder::shared};
  }
  SUBCASE("features") {
    job = {{"features", study.generate("set"), "--out", out / "features.csv"},
           "features.csv",
           [] {},
           Job::Folder::waits};
  }
  // The other analyses write their results by the same function.
  SUBCASE("behavior, over earlier results") {
    job = {{"behavior", write_trials(study / "new.csv", 5), "--out", out},
           "summary.json",
           [&] { must_run({"behavior", write_trials(study / "old.csv", 7), "--out", out}); },
           Job::Folder::waits};
  }
  check(study, job);
}

}  // namespace stimforge::test
