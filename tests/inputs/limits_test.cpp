#include "inputs/runs.hpp"

namespace stimforge::test {
namespace {

/// With three seconds of processor time and 400 MB. Sanitizers need more of both for themselves. Windows has
/// no ulimit, so there only the answers are checked.
Outcome run_capped(Words arguments) {
#ifdef _WIN32
  return run_stimforge(std::move(arguments));
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  const std::string caps = "ulimit -t 60";
#else
  const std::string caps = "ulimit -t 3 && ulimit -d 400000";
#endif
  // Each thread has memory of its own, so more cores would need a higher cap.
  arguments.insert(arguments.begin(),
                   {"-c", caps + R"( && OPENBLAS_NUM_THREADS=1 exec "$0" "$@" --threads 2)", program_path()});
  return Process(std::move(arguments), "/bin/sh").wait();
}

std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace

TEST_CASE("an image that claims too many pixels, or has endless scans, is refused at once") {
  using namespace std::string_literals;
  const Scratch scratch;
  const auto apply = [&](const std::string& bytes) {
    write_file(scratch / "image", bytes);
    return run_capped({"apply", scratch / "image", "--out", scratch / "out.png"});
  };
  // Each claims 16,000 pixels a side, which is 0x3E80.
  const auto jpeg = [](const std::string& side, int scans) {
    return "\xFF\xD8\xFF\xDB\0\x43\0"s + std::string(64, 1) + "\xFF\xC2\0\x0B\x08"s + side + side +
           "\1\1\x11\0\xFF\xC4\0\x14\0\1"s + std::string(16, 0) +
           repeated("\xFF\xDA\0\x08\1\1\0\0\0\0\x7F"s, scans) + "\xFF\xD9";
  };
  for (
      const std::string& file :
      {jpeg("\x3E\x80", 1),
       "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x3E\x80\0\0\x3E\x80\x08\0\0\0\0\x64\x15\x80\x02\0\0\0\0IDAT"s,
       "BM"s + std::string(12, 0) + "\x0C\0\0\0\x80\x3E\x80\x3E\1\0\x18\0"s,
       "RIFF\x12\0\0\0WEBPVP8L\6\0\0\0\x2F\x7F\xFE\x9F\x0F\0"s,
       "II*\0\x08\0\0\0\4\0\0\1\3\0\1\0\0\0\x80\x3E\0\0\1\1\3\0\1\0\0\0\x80\x3E\0\0\x11\1\4\0\1\0\0\0\x08\0\0\0\x17\1\4\0\1\0\0\0\1\0\0\0\0\0\0\0"s}) {
    check_refusal(apply(file), {"16000x16000", "over the limit"});
  }
  check_refusal(apply(jpeg("\0\x08"s, 100'000)), {"limit of 500 scans"});
}

TEST_CASE("annotations beyond a limit are refused at once") {
  const Scratch scratch;
  const auto masks = [&](const std::string& name, const std::string& text) {
    write_file(scratch / name, text);
    return run_capped({"masks", "--annotations", scratch / name, "--out", scratch / "out"});
  };
  const auto coco = [&](int width, int height, const std::string& segmentation) {
    return masks(
        "a.json",
        fmt::format(R"({{"images": [{{"id": 1, "width": {}, "height": {}}}], "categories": [{{"id": 1}}],
      "annotations": [{{"id": 1, "image_id": 1, "category_id": 1, "segmentation": {}}}]}})",
                    width, height, segmentation));
  };
  const std::string deep = std::string(1'000'000, '[') + std::string(1'000'000, ']');
  check_refusal(masks("a.json", deep), {"a.json", "limit of 1024 levels"});
  check_refusal(coco(9, 9, "[0," + deep + "]"), {"annotation 1"});
  check_refusal(masks("data.yaml", "names: " + deep), {"data.yaml", "limit of 32 levels"});
  check_refusal(coco(100'000, 100'000, "[[0,0,9,0,9,9]]"), {"100000x100000", "over the limit"});
  check_refusal(coco(30'000, 9, "[[" + repeated("0,0,30000,9,", 100'000) + "0,0]]"),
                {"annotation 1", "limit"});
  check_refusal(coco(30'000, 9, "[" + repeated("[0,0,30000,0,30000,0],", 100'000) + "[]]"),
                {"annotation 1", "limit"});
}

TEST_CASE("a recipe beyond a limit is refused at once") {
  const Scratch scratch;
  const auto select = [&](const std::string& text) {
    write_file(scratch / "r.toml", text);
    return run_capped({"select", scratch / "r.toml", "--images", scratch.path(), "--out", scratch / "out"});
  };
  for (const std::string& deep :
       {"a = " + std::string(1'000'000, '['), repeated("a.", 1'000'000) + "a = 1",
        "[" + repeated("'='.", 1'000'000) + "a]", "a = " + repeated("{a = ", 1'000'000)})
    check_refusal(select("seed = 1\n" + deep), {"r.toml, line 2", "limit of 32 levels"});
  check_refusal(select(std::string(65 << 20, '#')), {"limit of 64 MiB"});

  const std::string ten = "'blur sigma={0,1,2,3,4,5,6,7,8,9}px',";
  check_refusal(select("[conditions]\na = [" + repeated(ten, 16) + "]"), {"10000 conditions"});
  check_refusal(select("[conditions]\na = ['blur sigma={" + repeated("1,", 2'000'000) + "1}px']"),
                {"10000 conditions"});
  check_refusal(select("[conditions]\na = [" + repeated("'blur sigma={1}px',", 17) + "]"), {"16 parameters"});
  check_refusal(select("[conditions]\na = [" + repeated(ten, 4) + repeated("'gray',", 100'000) + "]"),
                {"steps"});
  std::string many = "[conditions]\n";
  for (int i = 0; i < 100'000; ++i) many += fmt::format("c{} = []\n", i);
  check_refusal(select(many), {"limit of 20000 keys"});
  check_refusal(select("[frame]\nsize = 30000\n[conditions]\nfull = []"), {"size"});
  check_refusal(select("views = 10001\n[conditions]\nfull = []"), {"views", "10000"});
}

}  // namespace stimforge::test
