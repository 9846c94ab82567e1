#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "stimforge/dataset/coco/reader.hpp"
#include "stimforge/dataset/coco/record_batches.hpp"
#include "stimforge/dataset/coco/segmentation.hpp"
#include "stimforge/dataset/mask_files.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/sha256.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

using nlohmann::json;

void check_mask(const cv::Mat& mask, const json& expected) {
  const cv::Mat ones = mask / 255;
  CHECK(mask.size() == cv::Size(expected["width"], expected["height"]));
  CHECK(sha256({ones.ptr<char>(), ones.total()}) == expected["sha256"].get<std::string>());
}

void check_masks(const Path& annotations, const Path& expected_file) {
  const json expected = json::parse(read_file(expected_file));
  const Dataset dataset = read_coco(annotations);
  std::size_t checked = 0;
  for (const Instance& instance : dataset.instances) {
    const RunMask outline = dataset.outline(instance);
    INFO(annotations.string(), " ", instance.id);
    if (!expected.contains(instance.id)) {
      CHECK(outline.empty());
      continue;
    }
    check_mask(outline.pixels({{}, dataset.photo_of(instance).size}), expected[instance.id]);
    CHECK(outline.area() == expected[instance.id]["pixels"].get<double>());
    ++checked;
  }
  CHECK(checked == expected.size());
}

}  // namespace

TEST_CASE("every mask of the COCO sample equals pycocotools'") {
  SKIP_WITHOUT_SHARED("coco");
  check_masks(shared_path("coco/instances.json"), shared_path("coco/expected_masks.json"));
}

TEST_CASE("polygons and both forms of RLE give the same square") {
  const RunMask square = decode_segmentation("[[1,1, 3,1, 3,3, 1,3]]", {5, 4});
  CHECK(square.box() == cv::Rect(1, 1, 2, 2));
  CHECK(square.area() == 4);
  CHECK(decode_segmentation(R"({"size":[4,5],"counts":[5,2,2,2,9]})", {5, 4}).runs == square.runs);
  CHECK(decode_segmentation(R"({"size":[4,5],"counts":"52207"})", {5, 4}).runs == square.runs);
  CHECK(decode_segmentation(R"([["1","1", "3.0",1, 3,3, 1,3]])", {5, 4}).runs == square.runs);
  CHECK(RunMask::from_pixels(square.pixels({0, 0, 5, 4})).runs == square.runs);
  for (const char* bad : {R"({"size":[5,4],"counts":[20]})", R"({"size":[4,5],"counts":"ooooooooooooooo0"})",
                          R"({"size":[4,5],"counts":[25,-5]})", "[[0,0,1e300,0,5,5]]", R"([["a"]])", "{}"}) {
    CHECK_FALSE(error_of([&] { decode_segmentation(bad, {5, 4}); }).empty());
  }
}

TEST_CASE("cutting a file into batches loses nothing, whatever its strings hold and wherever blocks end") {
  const Scratch scratch;
  for (int shift = 0; shift < 12; ++shift) {
    json document = {{"a}\"{", std::string(shift, 'x')}, {"info", {{"nested", {{"deep", "}"}}}}}};
    // Escapes every few bytes, so that a block ends inside each kind.
    const json record = {{"text", "\\\"{\\"}};
    document["list"] = json::array_t(20'000, record);
    const std::string text = document.dump();
    write_file(scratch / "a.json", text);

    const RecordBatches found = find_record_batches(InputFile(scratch / "a.json"), 5000);
    std::string restored = found.skeleton;
    for (std::size_t i = 0; i < found.batches.size(); ++i) {
      const std::string mark = fmt::format(R"({{"batch":{}}})", i);
      restored.replace(restored.find(mark), mark.size(), text, found.batches[i].begin,
                       found.batches[i].end - found.batches[i].begin);
    }
    CHECK(found.batches.size() > 50);
    CHECK((restored == text));
  }
}

TEST_CASE("masks never replace other files") {
  const Scratch scratch;
  write_file(scratch / "1.png", "a photo");
  CHECK(error_of([&] {
          write_mask_files(read_coco(source_path("assets/demo/instances.json")), scratch.path());
        }).empty());
  write_file(scratch / "101.png", "a photo");
  CHECK_FALSE(error_of([&] {
                write_mask_files(read_coco(source_path("assets/demo/instances.json")), scratch.path());
              }).empty());
  CHECK(read_file(scratch / "101.png") == "a photo");
}

}  // namespace stimforge::test
