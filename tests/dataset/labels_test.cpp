#include <map>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <png.h>

#include "stimforge/dataset/annotations.hpp"
#include "stimforge/io/image.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

using Files = std::map<std::string, std::string>;

const cv::Rect left(4, 2, 12, 8);
const cv::Rect right(20, 10, 16, 6);
const std::string left_line = " 0.1 0.1 0.4 0.1 0.4 0.5 0.1 0.5";
const std::string right_line = " 0.5 0.5 0.9 0.5 0.9 0.8 0.5 0.8";

std::string photo(cv::Size size = {40, 20}) { return encode_png(cv::Mat::zeros(size, CV_8UC1)); }

cv::Mat painted(const cv::Scalar& on_left, const cv::Scalar& on_right, int type = CV_8UC1) {
  cv::Mat labels = cv::Mat::zeros(20, 40, type);
  labels(left) = on_left;
  labels(right) = on_right;
  return labels;
}

std::string labels_png(const cv::Scalar& on_left, const cv::Scalar& on_right, int type = CV_8UC1) {
  return encode_png(painted(on_left, on_right, type));
}

/// With a palette of RGB bytes, or else in 16 bits.
std::string special_png(const cv::Mat& values, const std::vector<uchar>& palette = {}) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = values.cols;
  png.height = values.rows;
  png.format = palette.empty() ? PNG_FORMAT_LINEAR_Y : PNG_FORMAT_RGB_COLORMAP;
  png.colormap_entries = palette.size() / 3;
  std::string file(10'000, '\0');
  png_alloc_size_t length = file.size();
  REQUIRE(png_image_write_to_memory(&png, file.data(), &length, 0, values.data, 0, palette.data()) != 0);
  return file.substr(0, length);
}

/// Each object as "id category photo place; ", or the error.
std::string read(const Files& files, const std::string& annotations, const std::string& images = ".") {
  const Scratch scratch;
  for (const auto& [name, bytes] : files) write_file(scratch / name, bytes);
  std::string found;
  const std::string error = error_of([&] {
    const Dataset dataset = read_annotations(scratch / annotations, scratch / images);
    for (const Instance& instance : dataset.instances) {
      const auto path = dataset.locate(dataset.photo_of(instance));
      const RunMask outline = path ? dataset.outline(instance) : RunMask();
      const auto is = [&](const cv::Rect& box) {
        return outline.box() == box && outline.area() == box.area();
      };
      found += fmt::format(
          "{} {} {} {}; ", instance.id, dataset.categories[instance.category],
          path ? path->lexically_normal().lexically_relative(scratch.path()).generic_string() : "missing",
          is(left)    ? "left"
          : is(right) ? "right"
                      : fmt::format("{}", outline.area()));
    }
  });
  return error.empty() ? found : error;
}

}  // namespace

TEST_CASE("YOLO labels read the same from the YAML file, the top folder or the labels' own") {
  const Files files = {
      {"data.yaml", "path: /elsewhere  # unused\ntrain: images/train\nnames:\n  0: cat\n  1: 'dog: big'\n"},
      {"train.txt", "images/train/1.png\n"},
      {"labels/train/1.txt",
       "\xEF\xBB\xBF"
       "1" +
           left_line + " \r\n\r\n0.0" + right_line + "\r\n"},
      {"labels/val/1.txt", "0\t0.5 0.5 0.2 0.2\n0" + left_line},
      {"images/train/1.png", photo()},
      {"images/val/1.PNG", photo()}};
  const std::string all =
      "train_1_1 dog: big images/train/1.png left; train_1_2 cat images/train/1.png right; "
      "val_1_1 cat images/val/1.PNG 0; val_1_2 cat images/val/1.PNG left; ";
  for (const char* annotations : {"data.yaml", ".", "labels/"}) {
    for (const char* images : {".", "images"}) CHECK(read(files, annotations, images) == all);
  }
  CHECK(read(files, "labels/val", "images") == "1_1 cat images/val/1.PNG 0; 1_2 cat images/val/1.PNG left; ");
  check_mentions(read(files, ".", "images/val"),
                 {"train_1_1 dog: big missing", "val_1_2 cat images/val/1.PNG left"});
}

TEST_CASE("YOLO labels as Roboflow, Label Studio and a model's predictions leave them") {
  const Files roboflow = {
      {"data.yaml", "train: ../train/images\nnc: 2\nnames: ['cat', 'dog']\nroboflow:\n  version: 1\n"},
      {"README.roboflow.txt", "Pets - v1"},
      {"train/labels/a_jpg.rf.0f.txt", "1" + left_line},
      {"train/images/a_jpg.rf.0f.jpg", photo()}};
  CHECK(read(roboflow, ".") == "train_a_jpg.rf.0f_1 dog train/images/a_jpg.rf.0f.jpg left; ");
  CHECK(read(roboflow, "train/labels") == "a_jpg.rf.0f_1 dog train/images/a_jpg.rf.0f.jpg left; ");
  CHECK(read({{"classes.txt", "cat\r\ndog\r\n"},
              {"notes.json", "{}"},
              {"labels/a.txt", "1" + left_line},
              {"images/a.png", photo()}},
             ".") == "a_1 dog images/a.png left; ");
  CHECK(read({{"a.txt", "7" + left_line + " 0.93"}, {"notes.txt", "Day 2"}, {"a.png", photo()}}, ".") ==
        "a_1 7 a.png left; ");
}

TEST_CASE("YOLO labels that are not polygons of one known photo are errors") {
  const auto error = [](const std::string& lines, Files more = {}) {
    more.insert({{"labels/a.txt", lines}, {"images/a.png", photo()}});
    return read(more, "labels", "images");
  };
  const std::string good = "0" + left_line + "\n";
  check_mentions(error("0 0.5 0.5 0.2 0.2"), {"no masks"});
  check_mentions(error(good + "0 4 2 16 2 16 10"), {"a.txt, object 2", "'4' is not a fraction"});
  check_mentions(error("0 0,1 0,1 0,4 0,1 0,4 0,5"), {"'0,1'"});
  check_mentions(error(good + "0" + left_line + " 0.3"), {"object 2", "odd count"});
  check_mentions(error(good + "cat" + left_line), {"a.txt", "object 2"});
  check_mentions(error(good + "1" + left_line, {{"classes.txt", "cat"}}), {"class 1", "classes.txt"});
  check_mentions(error(good, {{"classes.txt", "cat\n\ndog"}}), {"empty line"});
  check_mentions(error(good, {{"classes.txt", "\ncat"}}), {"empty line"});
  check_mentions(error(good, {{"data.yaml", "kpt_shape: [17, 3]\nnames: [person]"}}), {"keypoints"});
  check_mentions(error(good, {{"data.yaml", "names: [a\nb: {"}}), {"data.yaml", "line 2"});
  check_mentions(error(good, {{"images/a.jpg", photo()}}), {"a.jpg or a.png"});
  check_mentions(error(good, {{"images/a.png", "?"}}), {"a.png", "not a JPEG"});
}

TEST_CASE("a VOC folder gives each object with its class, and leaves out the void") {
  cv::Mat classes = painted(8, 8);
  classes.row(19) = 255;
  const std::string name = "2007_000032";
  Files files = {
      {"SegmentationClass/" + name + ".png", encode_png(classes)},
      {"SegmentationObject/" + name + ".png", special_png(painted(2, 1), {0, 0, 0, 128, 0, 0, 0, 128, 0})},
      {"SegmentationClassVisualization/" + name + ".jpg", photo()},
      {"ImageSets/Segmentation/train.txt", name},
      {"JPEGImages/" + name + ".jpg", photo()}};
  for (const char* annotations : {".", "SegmentationClass/", "SegmentationObject"}) {
    CHECK(read(files, annotations) ==
          fmt::format("{0}_1 cat JPEGImages/{0}.jpg right; {0}_2 cat JPEGImages/{0}.jpg left; ", name));
  }
  files.erase("SegmentationObject/" + name + ".png");
  CHECK(read(files, ".") == fmt::format("{0}_1 cat JPEGImages/{0}.jpg 192; ", name));
  // Others borrow the layout, but not the classes.
  CHECK(read({{"SegmentationClass/a.png", labels_png(8, 0)}, {"a.jpg", photo()}}, ".") ==
        "a_1 8 a.jpg left; ");
}

TEST_CASE("label images name their classes by value, index or colour") {
  const auto names = [](const std::string& labels, Files more = {}) {
    more.insert({{"masks/a.png", labels}, {"images/a.png", photo()}});
    return read(more, "masks");
  };
  const auto both = [](const char* on_left, const char* on_right) {
    return fmt::format("a_1 {} images/a.png left; a_2 {} images/a.png right; ", on_left, on_right);
  };
  const std::string voc_colors = labels_png({128, 0, 0}, {0, 128, 0}, CV_8UC3);
  const std::string palette = special_png(painted(1, 2), {0, 0, 0, 128, 0, 0, 0, 128, 0});
  for (const Files& list :
       {Files{{"class_names.txt", "_background_\ncat\ndog"}},
        Files{{"masks/classes.txt", "__ignore__\r\nBackground\r\ncat\r\ndog\r\n"}},
        Files{{"classes.csv", "Pixel Value, Class\n2, dog\n1, cat\n"}},
        Files{{"labelmap.txt",
               "# label:color_rgb:parts:actions\nbackground:0,0,0::\ncat:128,0,0::\ndog:0,128,0::\n"}}}) {
    for (const std::string& labels : {labels_png(1, 2), voc_colors, palette})
      CHECK(names(labels, list) == both("cat", "dog"));
  }
  CHECK(names(labels_png({1, 1, 1}, {2, 2, 2}, CV_8UC3)) == both("1", "2"));
  CHECK(names(palette) == both("1", "2"));
  CHECK(names(voc_colors) == both("#800000", "#008000"));
  CHECK(names(special_png(painted(255, 300, CV_16UC1))) == both("255", "300"));
  const std::string object = "a_1 255 images/a.png left; ";
  CHECK(names(labels_png(255, 0)) == object);
  CHECK(names(special_png(1 - painted(1, 0), {255, 255, 255, 0, 0, 0})) == object);
  CHECK(names(labels_png(255, 0), {{"classes.txt", "background\ncat"}}) == object);
  CHECK(read({{"train/_classes.csv", "Pixel Value, Class\n0, background\n1, cat\n"},
              {"train/a_mask.png", labels_png(1, 0)},
              {"train/a.png", photo()}},
             ".") == "train_a_1 cat train/a.png left; ");
  check_mentions(
      read({{"labels/a.png", labels_png(1, 0)}, {"labels/face_mask.png", labels_png(1, 0)}}, "labels"),
      {"a_1", "face"});

  check_mentions(names(labels_png(1, 2), {{"classes.txt", "cat\ndog"}}), {"'cat' could be 0 or 1"});
  check_mentions(names(labels_png(1, 2), {{"classes.txt", "background\ncat"}}), {"a.png", "value 2"});
  check_mentions(names(voc_colors, {{"labelmap.txt", "cat:128,0,0::"}}), {"#008000"});
  check_mentions(names(labels_png(0, 0)), {"no masks"});
  cv::Mat noise(20, 40, CV_8UC1);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  check_mentions(names(encode_png(noise)), {"like a photo"});
}

TEST_CASE("soft edges are not read as classes, but thin classes are") {
  const auto outcome = [](const cv::Mat& labels) {
    return read({{"masks/a.png", encode_png(labels)}, {"a.png", photo()}}, "masks");
  };
  for (cv::Mat labels :
       {painted(255, 255), painted(100, 200), painted({255, 255, 255}, {128, 0, 0}, CV_8UC3)}) {
    cv::GaussianBlur(labels, labels, {3, 3}, 0);
    check_mentions(outcome(labels), {"a.png", "soft edges"});
  }
  cv::Mat labels = painted(255, 0);
  cv::rectangle(labels, left, 128);
  check_mentions(outcome(labels), {"soft edges"});
  labels = painted(255, 0);
  for (const int row : {12, 14, 16}) labels.row(row) = 10 * row;
  CHECK(outcome(labels) == "a_1 120 a.png 40; a_2 140 a.png 40; a_3 160 a.png 40; ");
}

TEST_CASE("annotations that are not read are named for what they are") {
  const std::string labelme = R"({"flags": {}, "shapes": [{"label": "cat"}], "imagePath": "a.png"})";
  const auto error = [](const std::string& bytes) { return read({{"a", bytes}}, "a"); };
  for (const char* mark : {"PK\x03\x04", "\x1F\x8B"})
    check_mentions(error(mark + std::string(9, '\0')), {"unpack"});
  check_mentions(error(labelme), {"labelme", "COCO"});
  check_mentions(error(R"([{"id": 1, "annotations": [], "data": {"image": "a.png"}}])"),
                 {"Label Studio", "COCO"});
  check_mentions(error("<?xml version=\"1.0\"?>\n<annotations></annotations>"), {"CVAT", "COCO"});
  check_mentions(read({{"a.json", labelme}, {"a.png", photo()}}, "."), {"a.json is in labelme's"});
  const std::string folder =
      read({{"areas.json", "{}"}, {"instances.json", R"({"annotations": [{"segmentation": []}]})"}}, ".");
  check_mentions(folder, {"instances.json"});
  CHECK(folder.find("areas.json") == std::string::npos);
}

TEST_CASE("in a results list, a damaged photo or outline fails only its own masks") {
  const Scratch scratch;
  write_file(scratch / "1.png", "?");
  write_file(scratch / "2.png", photo());
  write_file(scratch / "r.json", R"([
    {"image_id": 1, "category_id": 1, "segmentation": [[4, 2, 16, 2, 16, 10, 4, 10]]},
    {"image_id": 2, "category_id": 1, "segmentation": {"counts": [800]}},
    {"image_id": 2, "category_id": 1, "segmentation": [[4, 2, 16, 2, 16, 10, 4, 10]]}])");
  const Dataset dataset = read_annotations(scratch / "r.json", scratch.path());
  const auto box = [&](int index) { return dataset.outline(dataset.instances[index]).box(); };
  check_mentions(error_of([&] { box(0); }), {"1.png", "not a JPEG"});
  check_mentions(error_of([&] { box(1); }), {"annotation 2", "nor RLE"});
  CHECK(box(2) == left);
}

TEST_CASE("a photo is never taken for its namesake in another folder") {
  const auto coco = [](const std::string& first, const std::string& second) {
    return fmt::format(
        R"({{"images": [{{"id": 1, "width": 40, "height": 20, {}}}, {{"id": 2, "width": 40, "height": 20, {}}}],
      "categories": [{{"id": 1, "name": "cat"}}], "annotations": [
      {{"id": 1, "image_id": 1, "category_id": 1, "segmentation": [4, 2, 16, 2, 16, 10, 4, 10]}},
      {{"id": 2, "image_id": 2, "category_id": 1, "segmentation": {{}}}}]}})",
        first, second);
  };
  CHECK(read({{"a.json", coco(R"("file_name": "b1/x.png")", R"("file_name": "b2\\x.png")")},
              {"b1/x.png", photo()}},
             "a.json", "b1/") == "1 cat b1/x.png left; 2 cat missing 0; ");
  // As in LVIS 1.0, which has no file names.
  CHECK(read({{"a.json", coco(R"("coco_url": "http://host/val2017/001.jpg")",
                              R"("coco_url": "http://host/train2017/002.jpg")")},
              {"val2017/001.jpg", photo()},
              {"002.jpg", photo()}},
             "a.json") == "1 cat val2017/001.jpg left; 2 cat 002.jpg 0; ");
}

TEST_CASE("a results list finds its photos by id, and a folder of SA-1B files is one data set") {
  const std::string results =
      R"([{"image_id": 74, "category_id": 18, "segmentation": [[4, 2, 16, 2, 16, 10, 4, 10]]},
    {"image_id": "b7", "category_id": 3, "segmentation": {"size": [20, 40], "counts": [0, 5, 795]}}])";
  CHECK(read({{"r.json", results}, {"COCO_val2014_000074.jpg", photo()}, {"b7.png", photo()}}, "r.json") ==
        "1 18 COCO_val2014_000074.jpg left; 2 3 b7.png 5; ");
  check_mentions(read({{"r.json", results}, {"074.jpg", photo()}, {"74.jpg", photo()}}, "r.json"),
                 {"074.jpg or 74.jpg"});
  check_mentions(read({{"r.json", R"([{"image_id": 1, "category_id": 1, "bbox": [0, 0, 1, 1]}])"}}, "r.json"),
                 {"no masks"});

  Files files;
  for (const int id : {1, 2}) {
    files[fmt::format("sa_{}.jpg", id)] = photo();
    files[fmt::format("sa_{}.json", id)] = fmt::format(
        R"({{"image": {{"image_id": {0}, "width": 40, "height": 20, "file_name": "sa_{0}.jpg"}},
        "annotations": [{{"id": {0}0, "segmentation": {{"size": [20, 40], "counts": [0, {0}, {1}]}}}}]}})",
        id, 800 - id);
  }
  CHECK(read(files, ".") == "10 object sa_1.jpg 1; 20 object sa_2.jpg 2; ");
  files["sa_3.json"] = R"({"image": [], "annotations": []})";
  check_mentions(read(files, "."), {"sa_3.json", "not an SA-1B file"});
}

TEST_CASE("a panoptic file's PNG names cannot lead out of their folder") {
  const auto panoptic = [](const std::string& name, int id) {
    const std::string json =
        fmt::format(R"({{"images": [{{"id": 1, "width": 40, "height": 20, "file_name": "a.jpg"}}],
      "categories": [{{"id": 1, "name": "cat", "isthing": 1}}],
      "annotations": [{{"image_id": 1, "file_name": "{}", "segments_info": [{{"id": {}, "category_id": 1}}]}}]}})",
                    name, id);
    const std::string png = labels_png({1, 2, 0}, {0, 0, 0}, CV_8UC3);
    return read({{"p.json", json},
                 {"p/a.png", png},
                 {"outside.png", png},
                 {"a.jpg", photo()},
                 {"p/palette.png", special_png(painted(1, 0), {0, 0, 0, 1, 2, 0})}},
                "p.json");
  };
  CHECK(panoptic("a.png", 513) == "513 cat a.jpg left; ");
  CHECK(panoptic("palette.png", 513) == "513 cat a.jpg left; ");
  check_mentions(panoptic("a.png", 7), {"segment 7 is not in"});
  check_mentions(panoptic("../outside.png", 513), {"not a path inside"});
}

TEST_CASE("Cityscapes is read from its instances, or else from its classes") {
  Files files = {{"leftImg8bit/town/t_0_1_leftImg8bit.png", photo()},
                 {"gtFine/town/t_0_1_gtFine_color.png", labels_png({0, 0, 142}, {0, 0, 142}, CV_8UC3)}};
  check_mentions(read(files, "gtFine"), {"Cityscapes", "instanceIds"});
  const std::string photo_name = " leftImg8bit/town/t_0_1_leftImg8bit.png ";
  files["gtFine/town/t_0_1_gtFine_labelIds.png"] = labels_png(26, 26);
  CHECK(read(files, "gtFine") == "t_0_1_leftImg8bit_1 car" + photo_name + "192; ");
  files["gtFine/town/t_0_1_gtFine_instanceIds.png"] = special_png(painted(26'000, 26'001, CV_16UC1));
  CHECK(read(files, ".") ==
        "t_0_1_leftImg8bit_1 car" + photo_name + "left; t_0_1_leftImg8bit_2 car" + photo_name + "right; ");
}

TEST_CASE("ADE20K has its classes in red and green, and their names beside each photo") {
  Files files = {{"street/ADE_val_1.jpg", photo()},
                 {"street/ADE_val_1/instance_000_ADE_val_1.png", labels_png(128, 255)},
                 {"street/ADE_val_1_seg.png", labels_png({10, 145, 5}, {10, 145, 9}, CV_8UC3)}};
  check_mentions(read(files, "."), {"ADE_val_1.json", "ADE20K", "ADEChallengeData2016"});
  files["street/ADE_val_1.json"] =
      "{\"annotation\":{\"scene\":\"caf\xE9\",\"object\":[{\"name\":\"car, auto\",\"name_ndx\":401}]}}";
  CHECK(read(files, ".") ==
        "ADE_val_1_1 car street/ADE_val_1.jpg left; ADE_val_1_2 car street/ADE_val_1.jpg right; ");
}

TEST_CASE("SAM and Open Images have a file for each object") {
  const Files sam = {{"photos/a.jpg", photo()},
                     {"amg/a/0.png", labels_png(255, 0)},
                     {"amg/a/1.png", labels_png(0, 255)},
                     {"amg/a/metadata.csv", "id,area,bbox_x0\n"}};
  for (const char* folder : {"amg", "amg/a"})
    CHECK(read(sam, folder, "photos") == "a_0 object photos/a.jpg left; a_1 object photos/a.jpg right; ");

  cv::Mat larger;
  cv::resize(painted(255, 0), larger, {}, 2, 2, cv::INTER_NEAREST);
  Files open = {{"photos/00ab.jpg", photo()},
                {"masks/00ab_m0_k2_0123abcd.png", encode_png(larger)},
                {"oidv7-class-descriptions.csv", "LabelName,DisplayName\n/m/0_k2,Ant\n"}};
  CHECK(read(open, "masks", "photos") == "00ab_m0_k2_0123abcd Ant photos/00ab.jpg left; ");
  open["photos/00ab.jpg"] = photo({20, 40});
  check_mentions(read(open, "masks", "photos"), {"0123abcd.png", "proportions"});
}

TEST_CASE("labels that are named by another convention are told how to be named") {
  check_mentions(read({{"photos/a.jpg", photo()}, {"labels/a_gt.png", labels_png(1, 2)}}, "labels", "photos"),
                 {"a_gt", "its photo's name", "a.png"});
}

}  // namespace stimforge::test
