#include <set>

#include <opencv2/imgproc.hpp>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "models.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/resample.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/render/camera.hpp"
#include "stimforge/render/panorama.hpp"
#include "support/about.hpp"
#include "support/checks.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

const std::vector<std::string> both = {"place", "stage"};
const cv::Mat donor = textured_image({150, 100}, 3, 9);

cv::Point2d middle_of(const cv::Rect& box) { return cv::Point2d(box.tl() + box.br()) / 2; }

void check_well_formed(const Scene& result, const Scene& input) {
  REQUIRE(result.image.size() == input.image.size());
  REQUIRE(result.image.type() == input.image.type());
  REQUIRE(result.ground.type() == input.image.type());
  CHECK(cv::checkRange(result.image, true, nullptr, 0, 255.001));
  CHECK(cv::checkRange(result.ground, true, nullptr, 0, 255.001));
  CHECK(result.box == cv::boundingRect(result.mask));
}

TEST_CASE("place and stage take any image, with a mask or with a mesh alone") {
  for (const std::string& step : both) {
    for (const cv::Size size : {cv::Size(1, 1), cv::Size(7, 3), cv::Size(2, 90), cv::Size(65, 47)}) {
      for (const int channels : {1, 3}) {
        INFO(step, " ", size.width, "x", size.height, "x", channels);
        const cv::Mat image = textured_image(size, channels, 0);
        cv::Mat speck = cv::Mat::zeros(size, CV_8UC1);
        speck.at<uchar>(0, 0) = 3;
        for (const cv::Mat& mask : {cv::Mat(size, CV_8UC1, 255), speck}) {
          check_well_formed(run_step(step, make_scene(image, mask), {0, donor}), make_scene(image));
        }
        const Scene from_mesh =
            run_step(step, blank_scene(size, channels), {1, with_channels(donor, 1), card(1, 1)});
        check_well_formed(from_mesh, make_scene(image));
        CHECK(from_mesh.drawn.at("model") == "mesh");
      }
    }
  }
}

TEST_CASE("place and stage say what they lack") {
  const Scene nothing = make_scene(donor, cv::Mat::zeros(donor.size(), CV_8UC1));
  for (const std::string& step : both) {
    for (const Scene& scene : {nothing, blank_scene({8, 8})}) {
      check_mentions(error_of([&] { run_step(step, scene, {0, donor}); }), {step, "--mesh", "--mask"});
    }
  }
  check_mentions(error_of([] { run_step("place", blob_scene({32, 32}, 1, 0)); }), {"--donor"});
}

TEST_CASE("the object is wholly in frame, where the record says, under an id of its own") {
  std::set<std::string> ids;
  const Scene scene = blob_scene({100, 80}, 1, 0);
  for (const std::string step :
       {"place variation=high", "place variation=high size=200%", "stage", "stage size=200%"}) {
    const auto op = builtin_operators().find(step.substr(0, 5));
    const std::vector<std::string>& declared = op->records;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
      INFO(step, " ", seed);
      const Scene result =
          run_step(step, scene, {seed, donor, seed % 2 == 0 ? std::optional(card(1, 0.8F)) : std::nullopt});
      CHECK((result.box & cv::Rect(1, 1, 98, 78)) == result.box);
      CHECK(cv::norm(middle_of(result.box) -
                     cv::Point2d(drawn(result, "placed_x"), drawn(result, "placed_y"))) < 1);
      CHECK(result.drawn.size() == declared.size());
      for (const std::string& column : declared) CHECK(result.drawn.contains(column));
      CHECK(drawn(result, "background_id") >= 1);
      CHECK(drawn(result, "background_id") < 1e14);
      CHECK(ids.insert(result.drawn.at("background_id")).second);
    }
  }
}

TEST_CASE("the recorded size and rotations are those of the picture") {
  for (const auto& [step, camera_distance] : {std::pair("place", 4.0), std::pair("stage", 2.6)}) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
      const Scene result = run_step(step, blank_scene({128, 128}), {seed, donor, card(1, 0.5F)});
      const double yaw = to_radians(drawn(result, "yaw"));
      const double pitch = to_radians(drawn(result, "pitch"));
      const double roll = to_radians(drawn(result, "roll"));
      std::vector<cv::Point2f> corners;
      for (const Vertex& corner : card(1, 0.5F).vertices) {
        const double x = corner.position[0] * std::cos(yaw);
        const double z = -corner.position[0] * std::sin(yaw);
        const double y = corner.position[1] * std::cos(pitch) - z * std::sin(pitch);
        const double nearer = corner.position[1] * std::sin(pitch) + z * std::cos(pitch);
        corners.emplace_back(
            cv::Point2d(x * std::cos(roll) - y * std::sin(roll), -x * std::sin(roll) - y * std::cos(roll)) *
            (drawn(result, "placed_size") * camera_distance / (camera_distance - nearer)));
      }
      const cv::Moments expected = cv::moments(corners);
      const cv::Moments seen = cv::moments(to_float(result.mask) / 255);
      CHECK(seen.m00 == about(expected.m00, 0.005));
      CHECK(cv::norm(cv::Vec3d(seen.nu20, seen.nu11, seen.nu02),
                     cv::Vec3d(expected.nu20, expected.nu11, expected.nu02)) < 0.003);
    }
  }
}

TEST_CASE("each variation fills its ranges and keeps within them") {
  struct Level {
    const char* name;
    double factor;
    double shift;
    double angle;
  };
  for (const Level& level :
       {Level{"low", 1, 0, 0}, Level{"medium", 1.3, 0.15, 45}, Level{"high", 1.6, 0.3, 90}}) {
    const std::string step = fmt::format("place background=plain size=10px variation={}", level.name);
    cv::Mat_<double> strays(0, 5);
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
      const Scene result = run_step(step, blank_scene({100, 100}, 1), {seed, {}, card(1, 1)});
      strays.push_back(cv::Mat_<double>(
          {1, 5}, {std::log(drawn(result, "placed_size") / 10), drawn(result, "placed_x") / 100 - 0.5,
                   drawn(result, "yaw"), drawn(result, "pitch"), drawn(result, "roll")}));
    }
    const std::array limits = {std::log(level.factor), level.shift, level.angle, level.angle, level.angle};
    for (int i = 0; i < strays.cols; ++i) {
      CHECK(cv::norm(strays.col(i), cv::NORM_INF) <= limits[i] + 1e-3);
      CHECK(cv::norm(strays.col(i), cv::NORM_INF) >= 0.8 * limits[i]);
    }
  }
}

TEST_CASE("at the default size, high variation spreads the object further than medium, both ways") {
  const auto spread_of = [](const std::string& variation) {
    cv::Mat_<cv::Vec2d> middles;
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
      const Scene result = run_step("place background=plain variation=" + variation, blank_scene({16, 16}, 1),
                                    {seed, {}, card(1, 1)});
      middles.push_back(cv::Vec2d(drawn(result, "placed_x"), drawn(result, "placed_y")));
    }
    cv::Scalar spread;
    cv::meanStdDev(middles, cv::noArray(), spread);
    return spread;
  };
  const cv::Scalar medium = spread_of("medium");
  const cv::Scalar high = spread_of("high");
  for (const int axis : {0, 1}) CHECK(high[axis] > 1.7 * medium[axis]);
}

TEST_CASE("a long mesh shows its side, and faces either way") {
  const Mesh long_one = rotated(card(1, 0.5F), rotation_of(90, 0, 0));
  const auto yaw_of = [&](const char* step, std::uint64_t seed) {
    return drawn(run_step(step, blank_scene({16, 16}), {seed, donor, long_one}), "yaw");
  };
  int facing_left = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CHECK(yaw_of("place variation=low", seed) == 60);
    facing_left += static_cast<int>(yaw_of("place", seed) < 0);
  }
  CHECK(std::abs(facing_left - 10) < 7);
}

TEST_CASE("an inflated photo turns in depth only as far as it is allowed") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    for (const char* step : {"place variation=high photo_turn=10", "stage photo_turn=10"}) {
      const Scene result = run_step(step, blob_scene({32, 32}, 1, 0), {seed, donor});
      CHECK(std::max(std::abs(drawn(result, "yaw")), std::abs(drawn(result, "pitch"))) <= 10);
    }
  }
}

TEST_CASE("place's ground is the recorded view of its donor, untouched outside the mask") {
  const auto place_on = [](const cv::Mat& background, const std::string& options = {}) {
    return run_step("place darkest=0 least_mean=0 " + options, blob_scene({64, 48}, 3, 0), {3, background});
  };
  const Scene on_photo = place_on(donor);
  const cv::Size2d window = cv::Size2d(1, 0.75) * drawn(on_photo, "view_width");
  const cv::Point2d corner(drawn(on_photo, "view_x") - window.width / 2,
                           drawn(on_photo, "view_y") - window.height / 2);
  CHECK(max_difference(on_photo.ground, resample(donor, {corner, window}, {64, 48})) < 0.2);
  CHECK(max_difference(on_photo.image, on_photo.ground, on_photo.mask == 0) == 0);

  const cv::Mat panorama = textured_image({800, 400}, 3, 2);
  const Scene outside = place_on(panorama);
  const PanoramaView view{drawn(outside, "view_x"), drawn(outside, "view_y"), drawn(outside, "view_width")};
  CHECK(mean_difference(outside.ground, view_panorama(panorama, view, {64, 48})) < 0.1);
  CHECK(max_difference(outside.mask, on_photo.mask) == 0);
  CHECK(place_on(panorama, "background=photo").drawn.at("background") == "photo");
  CHECK(place_on(panorama({0, 0, 640, 320})).drawn.at("background") == "photo");
}

TEST_CASE("a dark donor is lightened until black shows on it") {
  const cv::Mat night = donor / 3 - cv::Scalar::all(25);
  const Scene result = run_step("place", blob_scene({96, 96}, 1, 0), {0, night});
  CHECK(cv::checkRange(result.ground, true, nullptr, 50, 256));
  CHECK(std::abs(cv::mean(result.ground)[0] - mid_gray) < 6);
}

TEST_CASE("a staged object darkens the floor where it touches, and nothing far away") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Given given{seed, {}, seed % 2 == 0 ? std::optional(ball()) : std::nullopt};
    const Scene result =
        run_step("stage size=40%", make_scene(textured_image({160, 160}, 1, 0), disc_mask(160, 60)), given);
    const cv::Mat_<float> kept = result.image / result.ground;
    CHECK(kept(result.box.br().y, cvFloor(middle_of(result.box).x)) < 0.9);
    CHECK(cv::norm(kept, cv::NORM_INF, result.mask == 0) <= 1);
    CHECK(max_difference(result.image.rowRange(0, 20), result.ground.rowRange(0, 20)) == 0);
  }
}

TEST_CASE("the bytes are the same on any number of threads, nested or not") {
  // Two coincident balls of different colours: only the order of the ray tracer's tree decides which shows.
  Mesh twins = ball();
  const auto count = static_cast<std::uint32_t>(twins.vertices.size());
  for (const Vertex& vertex : ball().vertices)
    twins.vertices.push_back({vertex.position, vertex.normal, {}, {1, 0, 0}});
  for (const auto& [corners, texture] : ball().triangles) {
    twins.triangles.push_back({{corners[0] + count, corners[1] + count, corners[2] + count}});
  }
  const Scene scene = blob_scene({96, 96}, 3, 0);
  const auto render = [&](int job) {
    return run_step(both[job % 2], scene, {5, donor, job % 4 < 2 ? std::optional(twins) : std::nullopt})
        .image;
  };
  const tbb::global_control many(tbb::global_control::max_allowed_parallelism, 8);
  std::array<cv::Mat, 8> together;
  tbb::task_arena(8).execute([&] { tbb::parallel_for(0, 8, [&](int job) { together[job] = render(job); }); });
  CHECK(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) == 8);
  tbb::task_arena(1).execute([&] {
    for (int job = 0; job < 8; ++job) CHECK(max_difference(render(job), together[job]) == 0);
  });
}

}  // namespace
}  // namespace stimforge::test
