#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/own_mask.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/manipulations/builtin.hpp"
#include "stimforge/operator/chain.hpp"
#include "stimforge/render/mesh.hpp"
#include "support/command.hpp"
#include "support/console.hpp"

namespace stimforge::cli {
namespace {

/// The PNG file that `option` names. It may not be one of the inputs.
Path output_path(const Arguments& arguments, const std::string& option) {
  Path path = arguments.text(option);
  if (lower_case(path.extension().string()) != ".png") {
    fail<UsageError>("{} {}: stimuli are saved as PNG, so the name must end in .png", option, path.string());
  }
  for (const char* input : {"IMAGE", "--mask", "--donor"}) {
    std::error_code missing;
    if (std::filesystem::equivalent(path, arguments.text(input), missing)) {
      fail<UsageError>("{} {}: that would overwrite an input", option, path.string());
    }
  }
  return path;
}

void run(const Arguments& arguments) {
  const Path out = output_path(arguments, "--out");
  const Path mask_out = arguments.has("--mask-out") ? output_path(arguments, "--mask-out") : Path();
  const auto real = [](const Path& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  if (!mask_out.empty() && real(mask_out) == real(out))
    fail<UsageError>("--out and --mask-out name the same file");
  const Chain chain = as_usage([&] { return parse_chain(builtin_operators(), arguments.all("STEP")); });
  const Random random(arguments.integer("--seed", 0).value_or(0));
  Supplies supplies;
  if (arguments.has("--donor")) {
    supplies.donor = [&](DonorKind) { return read_image(arguments.text("--donor")).flattened(); };
  }
  if (arguments.has("--mesh")) supplies.mesh = [&] { return load_mesh(arguments.text("--mesh")); };

  const double width_degrees = arguments.number("--degrees").value_or(default_degrees);
  if (width_degrees <= 0) fail<UsageError>("--degrees must be above 0");
  if (arguments.has("--mask") && arguments.text("--mask").empty()) fail<UsageError>("--mask names no file");
  const Scene input = read_scene(arguments.text("IMAGE"), arguments.text("--mask"), width_degrees);
  const Scene scene =
      with_context(arguments.text("IMAGE"), [&] { return apply_chain(chain, input, random, supplies); });
  if (!mask_out.empty() && scene.mask.empty())
    fail<UsageError>("--mask-out: there is no mask; give one with --mask");
  AtomicFile image_file(out);
  image_file.write(encode_png(to_bytes(with_channels(scene.image, input.image.channels()))));
  if (!mask_out.empty()) {
    AtomicFile mask_file(mask_out);
    mask_file.write(encode_png(scene.mask));
    // An earlier image never stands beside the new mask.
    if (std::filesystem::is_regular_file(out)) std::filesystem::remove(out);
    mask_file.commit();
  }
  image_file.commit();
  for (const auto& [name, value] : scene.drawn) say(fmt::format("{} = {}", name, value));
  for (const std::string& flag : scene.flags) say("flag: " + flag);
}

}  // namespace

Command apply_command() {
  return {"apply",
          "Apply steps to one image, keeping its size and channels",
          {{"IMAGE", "FILE", "A JPEG, PNG, TIFF, WebP or BMP image.", Occurs::required},
           {"STEP", "TEXT", "Such as \"blur region=context sigma=2px\". See 'stimforge ops'.",
            Occurs::any_number},
           {"--out", "FILE", "The PNG file to write.", Occurs::required},
           {"--mask", "PNG", "The object; by default, the image's alpha channel."},
           {"--mask-out", "FILE", "Also write the object mask after the steps."},
           {"--donor", "FILE", "The scene for steps that need another photo."},
           {"--mesh", "FILE", "A 3D model, which place and stage draw instead of the masked object."},
           {"--degrees", "N", fmt::format("The image's width in degrees; by default {}.", default_degrees)},
           {"--seed", "N", "The random seed; by default 0."}},
          run};
}

}  // namespace stimforge::cli
