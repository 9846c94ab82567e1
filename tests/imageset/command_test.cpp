#include "imageset/sets.hpp"
#include "stimforge/io/image.hpp"
#include "support/process.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {

TEST_CASE("the demo makes a set that verifies against its sources") {
  const Scratch scratch;
  const Outcome demo = run_stimforge({"demo", "--out", scratch / "demo"});
  CHECK(demo.status == 0);
  check_mentions(demo.err, {(scratch / "demo" / "index.html").string()});
  const Path sources = source_path("assets/demo");
  const Outcome verify = run_stimforge(
      {"verify", scratch / "demo", "--annotations", sources / "instances.json", "--images", sources});
  CHECK(verify.status == 0);
  check_mentions(verify.err, {"same pixels"});
}

TEST_CASE("apply keeps the size and channels, and never overwrites its input") {
  const Scratch scratch;
  const cv::Mat image = textured_image({70, 50}, 3, 1);
  const std::string in = (scratch / "in.png").string();
  write_file(in, encode_png(image));
  write_file(scratch / "mask.png", encode_png(blob_mask(image.size())));
  CHECK(run_stimforge({"apply", in, "--mask", scratch / "mask.png", "--out", scratch / "out.png", "fill",
                       "gray region=context"})
            .status == 0);
  CHECK(max_difference(read_image(scratch / "out.png").pixels, image, blob_mask(image.size()) == 255) == 0);
  CHECK(run_stimforge({"apply", in, "--out", in, "blur"}).status == 2);
  CHECK(max_difference(read_image(in).pixels, image) == 0);
}

TEST_CASE("wrong usage exits with 2 and bad data with 1, each with a message on standard error") {
  const Scratch scratch;
  const std::string photo = source_path("assets/demo/coffee.jpg").string();
  const std::string out = (scratch / "out.png").string();
  const auto check = [](const Words& arguments, int status, std::string_view phrase) {
    const Outcome outcome = run_stimforge(arguments);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    check_mentions(outcome.err, {phrase});
  };
  check({}, 2, "Usage");
  check({"genrate"}, 2, "did you mean 'generate'");
  check({"ops", "blurr"}, 2, "did you mean 'blur'");
  check({"generate", "contexts"}, 2, "--out");
  check({"generate", "context", "--out", out}, 2, "did you mean 'contexts'");
  check({"generate", "contexts", "--out", out, "--sed", "1"}, 2, "did you mean '--seed'");
  check({"generate", "contexts", "--out", out, "--conditions", "jigsw"}, 2, "did you mean 'jigsaw'");
  check({"generate", "contexts", "--out", out, "--threads", "0"}, 2, "--threads");
  check({"generate", "contexts", "--out", out, "--annotations", photo, "--images", scratch.path()}, 1,
        "coffee.jpg");
  check({"apply", photo, "--out", out, "blur sgima=1px"}, 2, "did you mean 'sigma'");
  check({"apply", photo, "--out", out, "blur region=object"}, 1, "mask");
  check({"apply", scratch / "absent.png", "--out", out}, 1, "absent.png");
  check({"texture-stats", photo, "--scales", "9"}, 1, "room for");
  check({"texture-stats", photo, "--neighborhood", "8"}, 2, "stimforge: the neighborhood");
  check({"apply", photo, "--out", out, "--mask-out", scratch / "./out.png"}, 2, "the same file");
  check({"verify", scratch.path()}, 1, "not an imageset");
  CHECK(std::filesystem::is_empty(scratch.path()));
  check_mentions(run_stimforge({"recipe", "contexts"}).out, {"[conditions]"});
  check_mentions(run_stimforge({"ops", "blur"}).out, {"sigma=2px"});
}

}  // namespace stimforge::test
