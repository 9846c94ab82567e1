#include "download/loopback_server.hpp"
#include "support/checks.hpp"
#include "support/toy_study.hpp"

namespace stimforge::test {
namespace {

namespace fs = std::filesystem;

std::string response(int status, const std::string& body, const std::string& headers = {}) {
  return fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\n{}\r\n{}", status, headers, body);
}

/// A toy study whose photos are on a server, and whose folder `cache` starts empty.
struct Online {
  explicit Online(ToyOptions options = {.conditions = "full = []"})
      : study([&] {
          options.address = server.url();
          return options;
        }()) {
    set_variable("no_proxy", "127.0.0.1");
    serve_all();
  }

  // The handler reads the study, which ends before the server.
  ~Online() { server.handle({}); }

  [[nodiscard]] std::string photo(const std::string& name) const {
    return read_file(study / "photos" / name);
  }
  void serve_all() { serve_except("", {}); }
  void serve_except(const std::string& odd, const std::function<std::string(int attempt)>& answer) {
    server.handle([=, this](const std::string& name, int attempt) {
      return name == odd ? answer(attempt) : response(200, photo(name));
    });
  }
  [[nodiscard]] Outcome download(const std::string& out, const std::string& cache = "cache") const {
    return study.run("generate", out, {"--download"}, cache);
  }

  LoopbackServer server;
  ToyStudy study;
};

TEST_CASE("only what is needed is downloaded, once, and the set is that of the whole data set") {
  Online online({.per_category = 10, .donors = 120});
  const auto expected = hash_tree(online.study.generate("local"));
  CHECK(online.study.run("generate", "offline", {}, "cache").status == 1);
  CHECK(online.server.requests().empty());

  const Outcome outcome = online.download("first");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK((hash_tree(online.study / "first") == expected));
  int sources = 0;
  int donors = 0;
  for (const auto& [name, count] : online.server.requests()) {
    (std::stoi(name) <= 30 ? sources : donors) += count;
    CHECK(read_file(online.study / "cache" / name) == online.photo(name));
  }
  // Two sources and a choice for each category.
  CHECK(sources == 3 * (2 + 1));
  // Selection inspects 16 for each category and 3 for each source.
  CHECK(donors == 3 * 16 + 6 * 3);

  online.serve_all();
  CHECK(online.download("second").status == 0);
  CHECK(online.server.requests().empty());
}

TEST_CASE("an excluded photo that has no address to know it by is known once it is downloaded") {
  Online online({.per_category = 10, .conditions = "full = []"});
  for (int id = 1; id <= 22; id += 3)
    write_file(online.study / fmt::format("own/bear/copy{}.png", id),
               online.photo(fmt::format("{}.png", id)));
  const Path first = online.study / "first";
  REQUIRE(run_stimforge({"generate", online.study / "toy.toml", "--images", online.study / "own",
                         "--categories", "bear", "--per-category", "all", "--out", first})
              .status == 0);
  REQUIRE(online.study.run("generate", "second", {"--download", "--exclude", first}, "cache").status == 0);
  for (const std::string name : {"bear25Full.png", "bear28Full.png"})
    CHECK(fs::exists(online.study / "second/images" / name));
  CHECK(online.server.requests().size() <= 10 + 3 + 3);
}

TEST_CASE("selection does not depend on which photos are cached") {
  const Online online({.per_category = 10, .donors = 120});
  REQUIRE(online.study.run("generate", "seeded", {"--download", "--seed", "9"}, "used").status == 0);
  REQUIRE(online.download("from_used", "used").status == 0);
  REQUIRE(online.download("from_empty").status == 0);
  CHECK((hash_tree(online.study / "from_used") == hash_tree(online.study / "from_empty")));
}

TEST_CASE("after select --download, its selection makes the set without the network") {
  Online online({.per_category = 10, .donors = 120});
  REQUIRE(online.study.run("select", "sheet", {"--download"}, "cache").status == 0);
  online.serve_all();
  const std::string selection = (online.study / "sheet/selection.csv").string();
  REQUIRE(online.study.run("generate", "set", {"--selection", selection}, "cache").status == 0);
  CHECK(online.server.requests().empty());
  CHECK((hash_tree(online.study / "set") == hash_tree(online.study.generate("local"))));
}

TEST_CASE("a busy server, a broken connection and a redirect are got past") {
  Online online({.per_category = 2, .conditions = "full = []"});
  online.serve_except("1.png", [&](int attempt) {
    if (attempt == 1) return response(503, "");
    if (attempt == 2) return response(200, "cut", "Content-Length: 1000\r\n");
    if (attempt == 3) return response(302, "", "Location: /1.png\r\n");
    return response(200, online.photo("1.png"));
  });
  CHECK(online.download("set").status == 0);
  CHECK(online.server.requests().at("1.png") == 4);
  CHECK(read_file(online.study / "cache/1.png") == online.photo("1.png"));
}

TEST_CASE("a photo that cannot be had is named and not cached, and a rerun finishes the set") {
  Online online({.per_category = 2, .conditions = "full = []"});
  const auto check_fails = [&](const std::string& answer, std::string_view cause, int requests) {
    online.serve_except("1.png", [&](int /*attempt*/) { return answer; });
    const Outcome outcome = online.download("set");
    CHECK(outcome.status == 1);
    check_mentions(outcome.err, {online.server.url() + "1.png", cause});
    CHECK(online.server.requests().at("1.png") == requests);
    CHECK(hash_tree(online.study / "cache").size() == 5);
    CHECK(hash_tree(online.study / "set/images").size() == 5);
  };
  check_fails(response(404, ""), "answered 404", 1);
  check_fails(response(500, ""), "in 4 tries", 4);
  check_fails(response(200, "<html>Sign in</html>"), "not a", 1);
  check_fails(response(200, online.photo("1.png").substr(0, 3000)), "cannot download", 1);
  check_fails(response(200, "", "Content-Length: 99000000000\r\n"), "limit of 64 MiB", 1);
  check_fails(response(200, std::string(65 << 20, 'x')), "limit of 64 MiB", 1);
  check_fails(response(302, "", "Location: /1.png\r\n"), "redirects", 6);
  check_fails(response(302, "", "Location: file://" + (online.study / "photos/1.png").string() + "\r\n"),
              "other than http or https", 1);

  online.serve_all();
  CHECK(online.download("set").status == 0);
  CHECK((hash_tree(online.study / "set") == hash_tree(online.study.generate("local"))));
}

TEST_CASE("a donor that cannot be had stops the run, and is not passed over") {
  Online online{ToyOptions()};
  online.serve_except("10.png", [](int /*attempt*/) { return response(404, ""); });
  const Outcome outcome = online.download("set");
  CHECK(outcome.status == 1);
  check_mentions(outcome.err, {"donors", "10.png", "404"});
  CHECK_FALSE(fs::exists(online.study / "set"));
}

TEST_CASE("a file: address is never read") {
  const ToyStudy files;
  const ToyStudy study({.address = "file://" + (files / "photos/").generic_string()});
  const Outcome outcome = study.run("generate", "set", {"--download"}, "cache");
  CHECK(outcome.status == 1);
  check_mentions(outcome.err, {"none of its photos", "http or https"});
  CHECK_FALSE(fs::exists(study / "cache"));
}

TEST_CASE("a file name cannot lead a download out of --images") {
  const Online online({.per_category = 2, .conditions = "full = []"});
  std::string json = read_file(online.study / "instances.json");
  json.insert(json.find(R"("1.png)") + 1, "../");
  json.insert(json.find(R"("2.png)") + 1, (online.study / "elsewhere/").generic_string());
  write_file(online.study / "instances.json", json);
  CHECK(online.download("set").status == 0);
  CHECK(hash_tree(online.study / "cache").size() == 6);
  CHECK_FALSE(fs::exists(online.study / "1.png"));
  CHECK_FALSE(fs::exists(online.study / "elsewhere"));
}

}  // namespace
}  // namespace stimforge::test
