#include <opencv2/core.hpp>

#include "stimforge/io/image.hpp"
#include "stimforge/render/mesh.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/scenes.hpp"

namespace stimforge::test {
namespace {

constexpr std::string_view square_obj = R"(mtllib square.mtl
usemtl paint
v 2 0 5
v 6 0 5
v 6 2 5
v 2 2 5
vt 0 0
vt 1 0
vt 1 1
vt 0 1
f 1/1 2/2 3/3 4/4
)";

/// A rectangle whose material names `texture`, beside an image that is red above and blue below.
Path write_square(const Path& folder, const std::string& texture) {
  cv::Mat pixels(16, 16, CV_8UC3, cv::Scalar(0, 0, 255));
  pixels.rowRange(0, 8) = cv::Scalar(255, 0, 0);
  write_file(folder / "paint.png", encode_png(pixels));
  write_file(folder / "square.mtl", "newmtl paint\nmap_Kd " + texture + "\n");
  write_file(folder / "square.obj", square_obj);
  return folder / "square.obj";
}

void check_refused(const Path& path, std::string_view reason) {
  check_mentions(error_of([&] { load_mesh(path); }), {path.string(), reason});
}

TEST_CASE("a mesh is centred, scaled to a longest side of 1, and given normals") {
  const Scratch folder;
  const auto mesh = load_mesh(write_square(folder.path(), "paint.png"));
  CHECK(mesh->triangles.size() == 2);
  CHECK(cv::norm(bounds_of(*mesh).high, cv::Vec3f(0.5F, 0.25F, 0)) < 1e-6);
  CHECK(cv::norm(bounds_of(*mesh).centre()) < 1e-6);
  CHECK(cv::norm(mesh->vertices[0].normal, cv::Vec3f(0, 0, 1)) < 1e-6);
  CHECK(mesh->credit.empty());
}

TEST_CASE("apply draws a mesh file with its texture upright") {
  const Scratch folder;
  write_file(folder / "in.png", encode_png(textured_image({64, 64}, 3, 0)));
  const Outcome outcome =
      run_stimforge({"apply", folder / "in.png", "--mesh", write_square(folder.path(), "paint.png"), "--out",
                     folder / "out.png", "place variation=low background=plain"});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const cv::Mat_<cv::Vec3b> image = read_image(folder / "out.png").pixels;
  CHECK(image(28, 32)[0] > image(28, 32)[2] + 150);
  CHECK(image(36, 32)[2] > image(36, 32)[0] + 150);
}

TEST_CASE("a mesh's parts come from its own folder only") {
  const Scratch scratch;
  write_square(scratch.path(), "paint.png");
  check_refused(write_square(scratch / "up", "../paint.png"), "not a path inside");
  check_refused(write_square(scratch / "lost", "other.png"), "other.png");
  CHECK(load_mesh(write_square(scratch / "moved", R"(C:\art\paint.png)"))->textures.size() == 1);

  const Path path = write_square(scratch / "bare", "paint.png");
  std::filesystem::remove(scratch / "bare/square.mtl");
  check_refused(path, "square.mtl");
  write_file(path, "mtllib ../" + std::string(square_obj.substr(std::string_view("mtllib ").size())));
  check_refused(path, "not in its folder");
}

TEST_CASE("a file that is no mesh is an error that names it") {
  const Scratch folder;
  check_refused(folder / "absent.glb", "No such file");
  for (const auto& [name, text, reason] : std::initializer_list<std::array<const char*, 3>>{
           {"empty.obj", "", "empty"},
           {"notes.glb", "These are not the bytes of a model.", "not a mesh"},
           {"line.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2 3\n", "mesh"},
           {"dot.obj", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n", "size"},
           {"nan.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "not a number"}}) {
    write_file(folder / name, text);
    check_refused(folder / name, reason);
  }
}

TEST_CASE("vertex colours are read as sRGB") {
  const Scratch folder;
  write_file(folder / "scan.ply",
             "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n"
             "property list uchar int vertex_indices\nend_header\n"
             "0 0 0 255 188 0\n1 0 0 255 188 0\n0 1 0 255 188 0\n3 0 1 2\n");
  CHECK(cv::norm(load_mesh(folder / "scan.ply")->vertices[0].color, cv::Vec3f(1, 0.503F, 0)) < 0.002);
}

TEST_CASE("every sample mesh loads with its credit") {
  SKIP_WITHOUT_SHARED("meshes");
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(shared_path("meshes"))) {
    if (entry.path().extension() != ".glb") continue;
    check_mentions(load_mesh(entry.path())->credit, {"CC"});
    ++count;
  }
  CHECK(count == 18);
  const auto bear = load_mesh(shared_path("meshes/bear/brown_bear.glb"));
  CHECK(bear->triangles.size() == 8966);
  CHECK_FALSE(bear->textures.empty());
}

}  // namespace
}  // namespace stimforge::test
