#include <map>

#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "stimforge/core/random.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/table.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

const cv::Size size(64, 64);

/// Photos in a folder, the set made of them, and its audit.
class Audited : public Scratch {
 public:
  /// Noise of this mean and SD.
  cv::Mat photo(double mean = 128, double sd = 25) {
    const cv::Mat noise = textured_image(size, 1, ++photos_);
    cv::Scalar own_mean;
    cv::Scalar own_sd;
    cv::meanStdDev(noise, own_mean, own_sd);
    cv::Mat image;
    noise.convertTo(image, CV_8U, sd / own_sd[0], mean - own_mean[0] * sd / own_sd[0]);
    return image;
  }
  void add(const std::string& name, const cv::Mat& image, const cv::Mat& mask = {}) const {
    write_file(path() / "photos" / (name + ".png"), encode_png(image));
    if (!mask.empty()) write_file(path() / "photos" / (name + ".mask.png"), encode_png(mask));
  }
  void add_category(const std::string& category, int count, double mean = 128, double sd = 25,
                    const cv::Mat& mask = {}) {
    for (int i = 0; i < count; ++i) add(fmt::format("{}/{}", category, i), photo(mean, sd), mask);
  }

  void generate(const std::string& conditions = "full = []", const Words& flags = {}, int views = 1) {
    std::filesystem::remove_all(path() / "set");
    write_file(path() / "recipe.toml",
               fmt::format("views = {}\nselect.per_category = 'all'\nframe.size = 64\n[conditions]\n{}",
                           views, conditions));
    Words words = {"generate", path() / "recipe.toml", "--images", path() / "photos",
                   "--out",    path() / "set"};
    words.insert(words.end(), flags.begin(), flags.end());
    const Outcome outcome = run_stimforge(words);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    audit();
  }
  void audit() {
    const Outcome outcome = run_stimforge({"audit", path() / "set", "--out", path() / "audit"});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    const auto summary = nlohmann::json::parse(read_file(path() / "audit/summary.json"));
    confounded = summary["confounded"];
    for (const auto& check : summary["checks"]) {
      verdicts[check["check"]] = check["verdict"];
      texts[check["check"]] = check["text"];
    }
  }

  /// The cells of one column, joined, in the rows that are flagged if the table flags any.
  [[nodiscard]] std::string listed(const std::string& name, const std::string& column) const {
    const Table table = Table::read(path() / "audit/tables" / (name + ".csv"), {column});
    const auto flagged = table.find_column("flagged");
    std::string cells;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (!flagged || table.cell(row, *flagged) == "true")
        cells += (cells.empty() ? "" : " ") + std::string(table.cell(row, table.column(column)));
    }
    return cells;
  }

  bool confounded = false;
  std::map<std::string, std::string> verdicts;
  std::map<std::string, std::string> texts;

 private:
  int photos_ = 0;
};

}  // namespace

TEST_CASE("a set drawn from one population is clear, and its audit is repeatable") {
  Audited set;
  Random random(0);
  for (int i = 0; i < 30; ++i)
    set.add(fmt::format("{}/{}", i % 3, i), set.photo(random.uniform(100, 150), random.uniform(10, 25)));
  set.generate("full = []\nsame = []");
  CHECK(!set.confounded);
  for (const char* check : {"categories", "decoding", "conditions", "clipping", "duplicates"})
    CHECK_MESSAGE(set.verdicts[check] == "clear", set.texts[check]);
  CHECK(set.verdicts["edges"] == "untested");
  CHECK(set.verdicts["donors"] == "untested");
  CHECK(run_stimforge({"audit", set / "set", "--out", set / "again", "--threads", "1"}).status == 0);
  CHECK(read_file(set / "again/report.html") == read_file(set / "audit/report.html"));
}

TEST_CASE("no analysis takes a set that verify refuses, or replaces an edited table") {
  Audited set;
  for (const char* category : {"a", "b"}) set.add_category(category, 6);
  set.generate();
  const Words features = {"features", set / "set", "--out", set / "audit/features.csv"};
  for (int run = 0; run < 2; ++run) CHECK(run_stimforge(features).status == 0);
  CHECK(run_stimforge({"features", set / "set", "--out", set / "audit/other.csv"}).status == 0);
  set.audit();
  append_file(set / "audit/features.csv", "mine\n");
  check_mentions(run_stimforge(features).err, {"features.csv", "edited"});
  CHECK(read_file(set / "audit/features.csv").ends_with("mine\n"));

  const Path image = std::filesystem::directory_iterator(set / "set/images")->path();
  write_file(image, encode_png(set.photo()));
  write_file(set / "study.toml", "[stimuli]\nset = 'set'\n");
  for (Words words : std::vector<Words>{{"audit", set / "set"},
                                        {"features", set / "set"},
                                        {"decode", set / "set"},
                                        {"decode", set / "audit/other.csv", "--labels", set / "set"},
                                        {"analyze", set / "study.toml"}}) {
    words.insert(words.end(), {"--out", set / "refused"});
    check_mentions(run_stimforge(words).err, {image.filename().string(), "stimforge verify"});
    CHECK(!std::filesystem::exists(set / "refused"));
  }
}

TEST_CASE("a difference of one gray level does not matter, however consistent, and one of twenty does") {
#ifdef _WIN32
  const char* markup = "&right";  // No folder there has a < in its name.
#else
  const char* markup = "<b>right";
#endif
  for (const double step : {1, 20}) {
    Audited set;
    set.add_category("dim", 20, 120);
    set.add_category(markup, 20, 120 + step);
    set.generate();
    const char* expected = step > 1 ? "confounded" : "clear";
    CHECK_MESSAGE(set.verdicts["categories"] == expected, set.texts["categories"]);
    CHECK_MESSAGE(set.verdicts["decoding"] == expected, set.texts["decoding"]);
    CHECK(set.listed("categories", "feature") == (step > 1 ? "luminance_image" : ""));
    CHECK(read_file(set / "audit/report.html").find(markup) == std::string::npos);
  }
}

TEST_CASE("a planted confound of luminance and contrast is found, and is gone after matching") {
  Audited set;
  // The same patterns, so that the categories differ in nothing else, even by chance.
  for (int i = 0; i < 10; ++i) {
    const cv::Mat photo = set.photo(150, 25);
    set.add(fmt::format("bright/{}", i), photo);
    set.add(fmt::format("dim/{}", i), photo * 0.6);
  }
  set.generate();
  CHECK(set.confounded);
  CHECK(set.verdicts["decoding"] == "confounded");
  check_mentions(set.listed("categories", "feature"), {"luminance_image", "rms_contrast_image"});
  check_mentions(set.texts["categories"], {"match_luminance"});
  for (const std::string step : {"match_luminance", "match_histogram"}) {
    set.generate("matched = ['" + step + "']");
    CHECK_MESSAGE(set.verdicts["categories"] == "clear", set.texts["categories"]);
    CHECK_MESSAGE(set.verdicts["decoding"] == "clear", set.texts["decoding"]);
  }
}

TEST_CASE("a planted confound of sharpness outlasts matching the luminance, and not the spectrum") {
  Audited set;
  set.add_category("sharp", 10);
  for (int i = 0; i < 10; ++i) {
    cv::Mat soft;
    cv::GaussianBlur(set.photo(), soft, {}, 0.6);
    set.add(fmt::format("soft/{}", i), soft);
  }
  set.generate("luminance = ['match_luminance']\nspectrum = ['match_spectrum']");
  check_mentions(set.listed("categories", "feature"), {"spectral_slope"});
  CHECK(set.listed("categories", "condition").find("spectrum") == std::string::npos);
  CHECK(set.listed("decoding", "condition") == "luminance");
}

TEST_CASE("a condition that changes features is named, with those features") {
  Audited set;
  set.add_category("only", 8);
  set.generate("soft = ['blur sigma=2px']\nfull = []\nsame = []");
  CHECK(set.verdicts["conditions"] == "look");
  check_mentions(set.listed("conditions", "feature"), {"spectral_slope", "rms_contrast_image"});
  CHECK(set.listed("conditions", "feature").find("luminance") == std::string::npos);
  CHECK(set.listed("conditions", "condition").find("same") == std::string::npos);
  check_mentions(set.texts["categories"], {"one category"});
  const Outcome outcome = run_stimforge({"audit", set / "set", "--out", set / "other", "--baseline", "sofd"});
  check_mentions(outcome.err, {"did you mean 'soft'"});
}

TEST_CASE("too few sources are not called clear, and their views do not count as more") {
  Audited set;
  set.add_category("dim", 2, 80);
  set.add_category("bright", 2, 170);
  set.generate("shuffled = ['jigsaw region=image tile=8px']", {}, 20);
  CHECK(set.verdicts["categories"] == "untested");
  CHECK(set.verdicts["decoding"] == "untested");
  check_mentions(set.texts["categories"], {"too few sources", "luminance_image"});

  Audited single;
  single.add("flat/0", cv::Mat(size, CV_8U, cv::Scalar(9)));
  single.generate("full = []\nsame = []");
  CHECK(!single.confounded);
  CHECK(single.verdicts["conditions"] == "untested");
}

TEST_CASE("a check without the power to find a strong effect is untested, and says what it could find") {
  Audited set;
  Random random(1);
  for (int i = 0; i < 10; ++i)
    set.add(fmt::format("{}/{}", i % 5, i), set.photo(random.uniform(100, 150), random.uniform(10, 25)));
  set.generate("full = []\nsame = []");
  CHECK(set.verdicts["categories"] == "untested");
  CHECK(set.verdicts["decoding"] == "untested");
  check_mentions(set.texts["categories"], {"too few sources", "% of a feature's variance"});
  CHECK(set.verdicts["conditions"] == "clear");
  check_mentions(read_file(set / "audit/report.html"), {"<dt>untested</dt>", "<dt>p</dt>"});
}

TEST_CASE("every one of many conditions is drawn") {
  Audited set;
  for (const char* category : {"a", "b"}) set.add_category(category, 5);
  std::string conditions;
  for (int i = 0; i < 45; ++i) conditions += fmt::format("c{}z = ['blur sigma={}px']\n", i, 0.5 + i / 40.0);
  set.generate("full = []\n" + conditions);
  for (const std::string figure : {"category_map", "condition_map", "decoding", "clipping"}) {
    const std::string svg = read_file(set / ("audit/figures/" + figure + ".svg"));
    for (int i = 0; i < 45; ++i)
      CHECK_MESSAGE(svg.find(fmt::format(">c{}z</text>", i)) != std::string::npos, figure);
  }
}

TEST_CASE("objects of one shape on a plain ground are duplicates only if they are the same within") {
  for (const bool with_masks : {true, false}) {
    Audited set;
    const cv::Mat mask = blob_mask(size);
    const auto add = [&](const std::string& name, cv::Mat image) {
      set.add("things/" + name, with_masks ? image : image.setTo(235, ~mask), with_masks ? mask : cv::Mat());
    };
    for (int i = 0; i < 6; ++i) add(std::to_string(i), set.photo(70, 15));
    for (const int level : {20, 60})
      add("even" + std::to_string(level), cv::Mat(size, CV_8U, cv::Scalar(level)));
    const cv::Mat original = set.photo(70, 15);
    add("copy", original * 1.2);
    add("original", original);
    set.generate(with_masks ? "none = ['fill region=context']" : "full = []");
    check_mentions(set.texts["duplicates"], {"1 pair", "thingsCopy", "thingsOriginal"});
  }
}

TEST_CASE("clipped pixels, vanishing edges and duplicates are traced to their images") {
  Audited set;
  const cv::Mat mask = blob_mask(size);
  set.add_category("fine", 4, 128, 25, mask);
  set.add("faulty/blown", set.photo(240, 60), mask);
  set.add("faulty/hidden", set.photo(128, 1), mask);
  cv::Mat silhouette = set.photo();
  set.add("fine/silhouette", silhouette.setTo(0, mask), mask);
  const cv::Mat original = set.photo();
  cv::Mat copy;
  cv::resize(original(cv::Rect(2, 1, 61, 61)), copy, size);
  cv::flip(copy * 0.7, copy, 1);
  set.add("fine/original", original);
  set.add("faulty/copy", copy);
  set.generate();
  const auto names_only = [&](const std::string& table, const std::string& column, const std::string& name) {
    CHECK(set.verdicts[table] == "look");
    check_mentions(set.listed(table, column), {name});
    CHECK(set.listed(table, column).find(' ') == std::string::npos);
  };
  names_only("clipping", "stimulus_id", "faultyBlownFull");
  names_only("edges", "stimulus_id", "faultyHiddenFull");
  names_only("duplicates", "source_id", "faultyCopy");
  names_only("duplicates", "other_source_id", "fineOriginal");
}

TEST_CASE("donors that are spread over the categories are only noted, and those that follow them confound") {
  Audited set;
  for (const char* category : {"a", "b"}) set.add_category(category, 8, 128, 25, blob_mask(size));
  for (int i = 0; i < 4; ++i) write_file(set / fmt::format("donors/{}.png", i), encode_png(set.photo()));
  set.generate("swapped = ['swap donor=incongruent']", {"--backgrounds", set / "donors"});
  CHECK_MESSAGE(set.verdicts["donors"] == "look", set.texts["donors"]);
  CHECK(set.verdicts["duplicates"] == "clear");

  const Table selection = Table::read(set / "set/selection.csv");
  std::string chosen = "category,annotation_id,donor_image_id\n";
  for (std::size_t row = 0; row < selection.rows(); ++row) {
    const std::string_view category = selection.cell(row, selection.column("category"));
    chosen += fmt::format("{},{},{}.png\n", category, selection.cell(row, selection.column("annotation_id")),
                          (category == "a" ? 0 : 2) + row % 2);
  }
  write_file(set / "chosen.csv", chosen);
  set.generate("swapped = ['swap donor=incongruent']",
               {"--backgrounds", set / "donors", "--selection", set / "chosen.csv"});
  CHECK_MESSAGE(set.verdicts["donors"] == "confounded", set.texts["donors"]);
  CHECK(set.confounded);
}

}  // namespace stimforge::test
