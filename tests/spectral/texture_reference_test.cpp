#include <algorithm>

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>
#include <png.h>

#include "stimforge/core/pixels.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/spectral/texture/model.hpp"
#include "support/checks.hpp"
#include "support/paths.hpp"

namespace stimforge::test {
namespace {

using nlohmann::json;

cv::Mat reference_image(const std::string& name) { return read_image(shared_path("texture") / name).pixels; }
json reference_json(const Path& name) { return json::parse(read_file(shared_path("texture") / name)); }

/// The stored values, which are 256 times the gray level.
cv::Mat read_16_bit(const std::string& name) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  REQUIRE(png_image_begin_read_from_file(&png, (shared_path("texture") / name).string().c_str()) != 0);
  cv::Mat values(static_cast<int>(png.height), static_cast<int>(png.width), CV_16UC1);
  REQUIRE(png_image_finish_read(&png, nullptr, values.data, 0, nullptr) != 0);
  return to_float(values) / 256;
}

void check_field(const json& ours, const json& theirs, std::size_t slice) {
  REQUIRE(ours["shape"] == theirs["shape"]);
  for (std::size_t first = 0; first < theirs["data"].size(); first += slice) {
    double difference = 0;
    double size = 0;
    for (std::size_t i = first; i < std::min(first + slice, theirs["data"].size()); ++i) {
      REQUIRE(ours["data"][i].is_null() == theirs["data"][i].is_null());
      if (ours["data"][i].is_null()) continue;
      difference += std::pow(ours["data"][i].get<double>() - theirs["data"][i].get<double>(), 2);
      size += std::pow(theirs["data"][i].get<double>(), 2);
    }
    CHECK(std::sqrt(difference) <= 1e-4 * std::sqrt(size));
  }
}

}  // namespace

TEST_CASE("texture statistics equal the original program's to 1e-4 at every level") {
  SKIP_WITHOUT_SHARED("texture");
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(shared_path("texture"))) {
    if (entry.path().filename().string().find("_Na") == std::string::npos) continue;
    ++files;
    const json expected = reference_json(entry.path());
    const TextureShape shape{expected["N"], expected["K"], expected["Na"]};
    const json measured =
        json::parse(texture_json(analyze_texture(reference_image(expected["image"]), {shape}), ""));
    for (const auto& field : expected["statistics"].items()) {
      INFO(entry.path().filename().string(), " ", field.key());
      const json& axes = field.value()["shape"];
      check_field(measured["statistics"][field.key()], field.value(),
                  axes.size() < 2 ? 1 : field.value()["data"].size() / axes[0].get<int>());
    }
  }
  CHECK(files >= 7);
}

TEST_CASE("synthesis from a fixed start follows the original program") {
  SKIP_WITHOUT_SHARED("texture");
  const TextureStatistics texture = analyze_texture(reference_image("coffee_256.png"));
  for (const int iterations : {1, 5}) {
    const cv::Mat ours =
        synthesize_texture(texture, Random(0), {iterations, reference_image("start_256.png")});
    const double rms = cv::norm(ours, read_16_bit(fmt::format("coffee_256_after{}.png", iterations))) / 256;
    MESSAGE("RMS difference after ", iterations, ": ", rms);
    CHECK(rms < 0.05);
  }
}

TEST_CASE("synthesis converges within 1.25 times the error of the reference programs") {
  SKIP_WITHOUT_SHARED("texture");
  const json references = reference_json("convergence.json")["images"];
  for (const auto& entry : references.items()) {
    const cv::Mat image = reference_image(entry.key());
    const TextureStatistics target = analyze_texture(image);
    for (const int iterations : {5, 25, 50}) {
      // Seeds differ threefold on the bricks, for the reference programs too, so three give an unsteady
      // median.
      std::vector<double> errors(image.rows > 256 ? 3 : 9);
      for (std::size_t seed = 0; seed < errors.size(); ++seed) {
        const TextureStatistics texture =
            analyze_texture(image, {.shape = {}, .noise = Random(seed).stream("analysis")});
        errors[seed] = texture_error(
            analyze_texture(to_bytes(synthesize_texture(texture, Random(seed), {iterations}))), target);
      }
      std::ranges::sort(errors);
      const auto median_of = [&](const char* program) {
        return entry.value()[program][std::to_string(iterations)]["median"]["overall"].get<double>();
      };
      const double ratio = errors[errors.size() / 2] / std::max(median_of("matlab"), median_of("ipol"));
      MESSAGE(entry.key(), " after ", iterations, ": error ", errors[errors.size() / 2], ", ratio ", ratio);
      CHECK(ratio <= 1.25);
      // Far less than theirs would mean that the measure is broken.
      CHECK(ratio > 0.5);
    }
  }
}

}  // namespace stimforge::test
