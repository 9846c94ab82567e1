#include "stimforge/core/error.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/spectral/texture/model.hpp"
#include "stimforge/spectral/texture/shape.hpp"
#include "support/command.hpp"

namespace stimforge::cli {
namespace {

void run_texture_stats(const Arguments& arguments) {
  const Path path = arguments.text("IMAGE");
  TextureShape shape;
  for (const auto& [name, value] : {std::pair{"--scales", &shape.scales},
                                    {"--orientations", &shape.orientations},
                                    {"--neighborhood", &shape.neighborhood}}) {
    *value = static_cast<int>(arguments.integer(name, 1, 100).value_or(*value));
  }
  check_shape(shape);
  const cv::Mat image = read_image(path, {.gray = true}).flattened();
  const TextureStatistics texture =
      with_context(path.string(), [&] { return analyze_texture(image, {shape}); });
  fmt::print("{}", texture_json(texture, path.filename().string()));
}

}  // namespace

Command texture_stats_command() {
  const TextureShape usual;
  return {"texture-stats",
          "Print an image's Portilla-Simoncelli statistics as JSON",
          {{"IMAGE", "FILE", "Colour is converted to gray.", Occurs::required},
           {"--scales", "N", fmt::format("Pyramid levels; by default {}.", usual.scales)},
           {"--orientations", "K", fmt::format("Bands at each level; by default {}.", usual.orientations)},
           {"--neighborhood", "Na",
            fmt::format("The odd side of the autocorrelation windows; by default {}.", usual.neighborhood)}},
          run_texture_stats};
}

}  // namespace stimforge::cli
