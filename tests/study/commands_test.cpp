#include <algorithm>
#include <cmath>
#include <map>

#include <nlohmann/json.hpp>

#include "stimforge/core/random.hpp"
#include "stimforge/io/table.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

namespace stimforge::test {
namespace {

using Json = nlohmann::json;
namespace fs = std::filesystem;

Json json_at(const Path& path) { return Json::parse(read_file(path)); }

std::map<std::string, double> column_by(const Path& path, const std::string& key, const std::string& column) {
  const Table table = Table::read(path, {key});
  std::map<std::string, double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    values[std::string(table.cell(row, table.column(key)))] =
        table.find_number(row, table.column(column)).value_or(NAN);
  }
  return values;
}

void succeed(const Words& arguments) {
  const Outcome outcome = run_stimforge(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
}

/// The message of a run that must fail and write nothing.
std::string refusal(Words arguments, int status = 1) {
  const Scratch folder;
  arguments.insert(arguments.end(), {"--out", folder / "out"});
  const Outcome outcome = run_stimforge(arguments);
  CHECK_MESSAGE(outcome.status == status, outcome.err);
  CHECK(fs::is_empty(folder.path()));
  return outcome.err;
}

std::map<std::string, std::string> contents_of(const Path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[fs::relative(entry.path(), folder).generic_string()] = read_file(entry.path());
  }
  return files;
}

/// Three categories of six sources in three conditions, with two informative features and two observers.
struct SmallStudy {
  SmallStudy() {
    Random random(0);
    std::string labels = "stimulus_id,category,source_id,condition\n";
    std::string trials = "observer,stimulus_id,target,distractor,choice\n";
    for (int i = 0; i < 54; ++i) {
      const int category = i / 18;
      labels += fmt::format("s{},{},{},c{}\n", i, category, i / 3, i % 3);
      rows.push_back(fmt::format("s{},{},{}\n", i, (category == 1 ? 4 : 0) + random.normal(),
                                 (category == 2 ? 4 : 0) + random.normal()));
      for (int trial = 0; trial < 8; ++trial) {
        const int other = (category + 1 + trial % 2) % 3;
        trials += fmt::format("p{},s{},{},{},{}\n", trial / 4, i, category, other,
                              random.uniform() < 0.9 - 0.15 * (i % 3) ? category : other);
      }
    }
    write_file(folder / "labels.csv", labels);
    write_file(folder / "trials.csv", trials);
    write_features();
  }
  void write_features() const {
    std::string text = "stimulus_id,a,b\n";
    for (const std::string& row : rows) text += row;
    write_file(folder / "features.csv", text);
  }
  [[nodiscard]] Words decode(const Words& more = {}) const {
    Words words = {"decode", folder / "features.csv", "--labels", folder / "labels.csv"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  [[nodiscard]] Path study(const std::string& text) const {
    write_file(folder / "study.toml", text);
    return folder / "study.toml";
  }

  Scratch folder;
  Words rows;
};

const std::string with_labels = "stimuli.table = 'labels.csv'\n";
const std::string with_people = "[[observers]]\nname = 'people'\ntrials = 'tri*.csv'\n";
const std::string with_model = "[[models]]\nname = 'net'\nfile = 'features.csv'\n";

/// A built-in recipe at a small size, from the reference photos, analysed with no more than its name.
void analyze_real_set(const std::string& recipe, const Path& folder) {
  std::string text = run_stimforge({"recipe", recipe}).out;
  text.replace(text.find("size = 512"), 10, "size = 160");
  if (const auto tile = text.find("tile=25px"); tile != std::string::npos) text.replace(tile, 9, "tile=8px");
  write_file(folder / "recipe.toml", text);
  succeed({"generate", folder / "recipe.toml", "--annotations", shared_path("coco/instances.json"),
           "--images", shared_path("coco/images"), "--out", folder / "set"});
  write_file(folder / "study.toml",
             "stimuli.set = 'set'\ndecoder.repetitions = 1\n" +
                 std::string(recipe == "styles" ? "transfer = { splits = 50, sweep_splits = 5 }\n" : ""));
  succeed({"analyze", folder / "study.toml", "--out", folder / "results"});
}

}  // namespace

TEST_CASE("the awkward trial tables give their stated results") {
  SKIP_WITHOUT_SHARED("inputs/trials");
  const Path inputs = shared_path("inputs/trials");
  const Json expected = json_at(inputs / "expected.json");
  const auto check = [&](const char* key, const std::map<std::string, double>& actual) {
    CHECK(actual.size() == expected[key].size());
    for (const auto& item : expected[key].items())
      CHECK(std::abs(actual.at(item.key()) - item.value().get<double>()) < 1e-6);
  };
  const Scratch out;
  for (const std::string name :
       {"clean.csv", "semicolons.csv", "tabs.tsv", "bom_crlf.csv", "title_above_header.csv", "empty_rows.csv",
        "upper_case_headers.csv", "padded_headers.csv", "trailing_comma.csv"}) {
    CAPTURE(name);
    succeed({"behavior", inputs / name, "--out", out / name});
    check("I1", column_by(out / name / "images.csv", "stimulus_id", "accuracy"));
    check("C1", column_by(out / name / "conditions.csv", "condition", "accuracy"));
    check("C1_error", column_by(out / name / "conditions.csv", "condition", "error"));
    CHECK(json_at(out / name / "summary.json")["trials"] == expected["trials"]);
  }
  succeed({"behavior", inputs / "clean.csv", "--average", "trials", "--out", out / "pooled"});
  check("I1_mean_over_trials", column_by(out / "pooled/images.csv", "stimulus_id", "accuracy"));
  check_mentions(refusal({"behavior", inputs / "missing_column.csv"}), {"missing_column.csv", "'choice'"});
  check_mentions(refusal({"behavior", inputs / "foreign_choice.csv"}),
                 {"foreign_choice.csv", "line 18", "apple"});
  check_mentions(refusal({"behavior", inputs / "ragged_row.csv"}), {"ragged_row.csv", "line 31"});
}

TEST_CASE("the help lists the analysis commands, and wrong usage exits with 2") {
  check_mentions(run_stimforge({"--help"}).out, {"features", "behavior", "decode", "analyze"});
  const SmallStudy data;
  check_mentions(refusal(data.decode({"--decoder", "rigde"}), 2), {"did you mean 'ridge'"});
  check_mentions(refusal(data.decode({"--decoder", "ridge", "--rule", "ratio"}), 2), {"probabilities"});
  check_mentions(refusal(data.decode({"--folds", "1"}), 2), {"folds is 1"});
  check_mentions(refusal(data.decode({"--column", "categroy=x"}), 2), {"did you mean 'category'"});
  check_mentions(refusal({"behavior", data.folder / "trials.csv", "--stimulus-pattern", "("}, 2),
                 {"regular expression"});
  check_mentions(refusal({"behavior", data.folder / "trials.csv", data.folder / "trials.csv"}), {"twice"});
}

TEST_CASE("features are matched to labels by id, and a mismatch or a gap is an error") {
  SmallStudy data;
  succeed(data.decode({"--out", data.folder / "first"}));
  const Json summary = json_at(data.folder / "first/summary.json");
  CHECK(summary["accuracy"] > 0.85);
  CHECK(summary["rule"] == "ratio");
  CHECK(summary["features"] == 2);
  Random(0).shuffle(data.rows);
  data.write_features();
  succeed(data.decode({"--out", data.folder / "second", "--threads", "1"}));
  CHECK(contents_of(data.folder / "first") == contents_of(data.folder / "second"));

  const auto with_last_row = [&](const std::string& row) {
    data.rows.back() = row;
    data.write_features();
    return refusal(data.decode());
  };
  const std::string id = data.rows.back().substr(0, data.rows.back().find(','));
  check_mentions(with_last_row("stranger,1,2\n"), {"features.csv", "labels.csv", "'stranger'"});
  check_mentions(with_last_row(""), {"no row", id});
  check_mentions(with_last_row(id + ",1,NaN\n"), {"line 55", "'b'", "NaN"});
  for (std::string& row : data.rows) row = row.substr(0, row.find(',')) + ",0.1,7\n";
  check_mentions(with_last_row(data.rows.back()), {"constant"});
}

TEST_CASE("labels in a table of features are never decoded as features") {
  const Scratch folder;
  Random random(0);
  std::string table = ",label,source_id,x\n";
  for (int i = 0; i < 60; ++i) table += fmt::format("{},{},{},{}\n", i, i / 30, i / 2, random.normal());
  write_file(folder / "all.csv", table);
  succeed({"decode", folder / "all.csv", "--column", "category=label", "--decoder", "logistic", "--out",
           folder / "out"});
  CHECK(json_at(folder / "out/summary.json")["features"] == 1);
}

TEST_CASE("results replace earlier results, and nothing else") {
  const SmallStudy data;
  const Path out = data.folder / "out";
  write_file(out / "notes.txt", "mine");
  succeed(data.decode({"--out", out}));
  succeed(data.decode({"--out", out}));
  const auto decoded = contents_of(out);
  check_mentions(run_stimforge({"behavior", data.folder / "trials.csv", "--out", out}).err,
                 {"stimforge decode"});
  CHECK(contents_of(out) == decoded);
  CHECK(read_file(out / "notes.txt") == "mine");

  write_file(out / "scores.csv", "mine too");
  const auto before = contents_of(out);
  // Before the features are so much as read.
  check_mentions(run_stimforge({"decode", data.folder / "gone.npy", "--labels", data.folder / "labels.csv",
                                "--out", out})
                     .err,
                 {"scores.csv", "edited"});
  check_mentions(
      run_stimforge({"decode", data.folder / "features.csv", "--labels", out / "images.csv", "--out", out})
          .err,
      {"images.csv", "an input"});
  CHECK(contents_of(out) == before);
}

TEST_CASE("a study's mistakes are named with their line") {
  const SmallStudy data;
  const auto error = [&](const std::string& text) { return refusal({"analyze", data.study(text)}); };
  check_mentions(error(with_labels + "[[models]]\nname = 'net'\nfiel = 'features.csv'\n"),
                 {"study.toml, line 4", "did you mean 'file'"});
  check_mentions(error(with_labels + "[[models]]\nname = 'net'\nfile = 'gone.npy'\n"),
                 {"line 4", "gone.npy"});
  check_mentions(error(with_labels + with_model + with_model), {"line 6", "'net'"});
  check_mentions(error(with_labels + with_people + with_model + "[compare]\npair = ['peeple', 'net']\n"),
                 {"line 9", "did you mean 'people'"});
  check_mentions(error(with_labels + "stimuli.baseline = 'c9'\n" + with_people), {"study.toml", "'c9'"});
  check_mentions(error(with_labels + "stimuli.pixels = true\n" + with_model),
                 {"line 2", "'pixels'", "'set'"});
  check_mentions(error(with_labels + with_model + "[transfer]\n"), {"training style", "'hvm'"});
  check_mentions(error(with_model), {"[stimuli]"});
  check_mentions(error(""), {"nothing to analyse"});
}

TEST_CASE("a study gives the numbers of the single commands, with whatever data it has") {
  const SmallStudy data;
  const Path out = data.folder / "results";
  succeed({"analyze", data.study(with_people), "--out", out});
  CHECK(fs::exists(out / "figures/signature_people.svg"));

  succeed({"analyze",
           data.study(with_labels + with_people + with_model + "[tests]\npaired = true\nholm = true\n"),
           "--out", out});
  succeed(data.decode({"--out", data.folder / "decoded"}));
  succeed({"behavior", data.folder / "trials.csv", "--out", data.folder / "people"});
  CHECK(read_file(out / "systems/net/images.csv") == read_file(data.folder / "decoded/images.csv"));
  CHECK(column_by(out / "systems/people/images.csv", "stimulus_id", "accuracy") ==
        column_by(data.folder / "people/images.csv", "stimulus_id", "accuracy"));
  CHECK(json_at(out / "summary.json")["simulated"] == false);
  CHECK(read_file(out / "report.html").find("Simulated") == std::string::npos);
}

TEST_CASE("the agreement figure shows what its statistics compare, and a seed is recorded whole") {
  const SmallStudy data;
  // An n-way task on the first half of the stimuli.
  std::string trials = "stimulus_id,target,choice\n";
  for (int i = 0; i < 27; ++i) trials += fmt::format("s{},{},{}\n", i, i / 18, i % 2);
  write_file(data.folder / "trials.csv", trials);
  const Path out = data.folder / "results";
  succeed({"analyze", data.study("seed = 9007199254740993\n" + with_labels + with_people + with_model),
           "--out", out});
  const auto model = column_by(out / "systems/net/images.csv", "stimulus_id", "accuracy");
  double shared_mean = 0;
  for (int i = 0; i < 27; i += 3) shared_mean += model.at(fmt::format("s{}", i)) / 9;
  CHECK(column_by(out / "figures/agreement.csv", "series", "y").at("c0") == about(shared_mean));
  CHECK(read_file(out / "figures/agreement.svg").find("Mean of x") == std::string::npos);
  check_mentions(read_file(out / "summary.json"), {"\"seed\": 9007199254740993,"});
}

TEST_CASE("a recording's sweeps end with all that was recorded, and a single trial is noted") {
  SmallStudy data;
  Random random(1);
  for (int i = 1; i < 54; ++i)
    data.rows.push_back(fmt::format("s{},{},{}\n", i, random.normal(), random.normal()));
  data.write_features();
  const Path out = data.folder / "results";
  succeed({"analyze",
           data.study(with_labels +
                      "recordings = [{ name = 'it', file = 'features.csv' }]\n"
                      "decoder.kind = 'ridge'\nneural = { site_counts = [1], trial_counts = [1] }\n"),
           "--out", out});
  const Json summary = json_at(out / "summary.json");
  CHECK(summary["site_scaling"][0]["recorded"] == summary["systems"][0]["accuracy"]);
  CHECK(summary["systems"][0]["image_reliability"].is_number());
  check_mentions(read_file(out / "report.html"), {"only one trial of 1 of the 54"});
}

TEST_CASE("the worked example draws every figure, and each says that it is simulated") {
  SKIP_ON_WINDOWS("the example is a shell script");
  const Scratch folder;
  const Outcome outcome = Process({"STIMFORGE_BIN=" + program_path().parent_path().string(),
                                   source_path("examples/simulated_study/run.sh"), folder.path()},
                                  "/usr/bin/env")
                              .wait();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const Path results = folder / "results";
  for (const std::string name :
       {"stimuli", "signature_humans", "conditions_humans", "conditions_monkeys", "agreement", "pool_size",
        "neural_it", "feature_examples", "explained", "transfer", "transfer_scaling_it", "alignment",
        "observers", "reliability_by_trials", "object_size", "agreement_by_condition", "architectures",
        "explained_by_accuracy"}) {
    CAPTURE(name);
    CHECK(read_file(results / "figures" / (name + ".svg")).find("Simulated data") != std::string::npos);
    CHECK(Table::read(results / "figures" / (name + ".csv"), {"panel"}).rows() > 5);
  }
  const auto alignment = column_by(results / "tables/alignment.csv", "model", "normalized");
  CHECK(alignment.at("network A") > alignment.at("network C"));
  CHECK(alignment.at("network C") > alignment.at("pixels"));
  const auto windows = column_by(results / "tables/windows.csv", "start_ms", "accuracy");
  CHECK(windows.at("80") > windows.at("200") + 0.1);

  // The same data through the single commands.
  succeed({"features", folder / "set", "--out", folder / "features.csv"});
  CHECK(read_file(folder / "features.csv") == read_file(results / "tables/features.csv"));
  succeed({"decode", folder / "set", "--repetitions", "2", "--out", folder / "pixels"});
  CHECK(read_file(folder / "pixels/images.csv") == read_file(results / "systems/pixels/images.csv"));
  check_mentions(run_stimforge({"features", folder / "set", "--out", folder / "set/manifest.csv"}).err,
                 {"manifest.csv", "not an earlier result"});
}

TEST_CASE("the real context set's pixels and features are decoded, compared and plotted") {
  SKIP_WITHOUT_SHARED("coco");
  const Scratch folder;
  analyze_real_set("contexts", folder.path());
  CHECK(column_by(folder / "results/systems/pixels/images.csv", "stimulus_id", "accuracy").size() == 600);
  CHECK(json_at(folder / "results/systems/low_level_features/summary.json")["features"] == 56);
  CHECK(json_at(folder / "results/summary.json")["shared_variance"][1]["points"] == 600);
  check_mentions(read_file(folder / "results/figures/agreement.svg"), {"data-stimulus=\"599\"", "jigsaw"});
}

TEST_CASE("on the real style set, a readout trained on hvm is tested on the other twelve") {
  SKIP_WITHOUT_SHARED("coco");
  const Scratch folder;
  analyze_real_set("styles", folder.path());
  const auto accuracy = column_by(folder / "results/tables/transfer_by_style.csv", "style", "accuracy");
  CHECK(accuracy.size() == 13);
  CHECK(std::ranges::all_of(accuracy,
                            [](const auto& style) { return style.second > 0.3 && style.second < 0.8; }));
  CHECK(fs::exists(folder / "results/figures/transfer_scaling_pixels.svg"));
}

}  // namespace stimforge::test
