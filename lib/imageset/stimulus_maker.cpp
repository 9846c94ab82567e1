#include "stimforge/imageset/stimulus_maker.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/pixels.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/dataset/selection_table.hpp"
#include "stimforge/io/image.hpp"
#include "stimforge/io/sha256.hpp"
#include "stimforge/render/mesh.hpp"

namespace stimforge {
namespace {

std::vector<std::string> prefixes_of(const Chain& chain) {
  std::vector<std::string> prefixes;
  std::string text;
  for (const Step& step : chain) prefixes.push_back(text += to_string(step) + '\n');
  return prefixes;
}

template <typename Number>
void add_rect(const std::string& name, const cv::Rect_<Number>& rect, ManifestRow& row) {
  for (const auto& [suffix, value] :
       {std::pair{"_x", rect.x}, {"_y", rect.y}, {"_width", rect.width}, {"_height", rect.height}}) {
    row[name + suffix] = fmt::format("{:.7g}", static_cast<double>(value));
  }
}

}  // namespace

std::string stimulus_inputs_digest(const Plan& plan, const Source& source, std::string source_digest,
                                   std::string_view donor_id, std::string_view mesh, MeshCache& meshes) {
  const auto add = [&](const Path& path) { source_digest = sha256(source_digest + sha256(read_file(path))); };
  for (const auto& [kind, donors] : source.donors) {
    const auto donor = std::ranges::find(donors, donor_id, &Donor::id);
    if (donor != donors.end()) add(plan.donor_pool->path_of(plan.donor_pool->photos[donor->photo]));
  }
  if (!mesh.empty()) {
    const Path path = path_within(plan.mesh_folder, mesh);
    add(path);
    const std::shared_ptr<const Mesh> loaded = meshes.load(path);
    std::ranges::for_each(loaded->parts, add);
  }
  return source_digest;
}

StimulusMaker::StimulusMaker(const Plan& plan, const SetTargets& targets, const Item& item, MeshCache& meshes)
    : plan_(plan), targets_(targets), item_(item), source_(*item.source), meshes_(meshes) {
  const std::string bytes = read_file(source_.dataset->path_of(source_.photo()));
  framed_ =
      frame_photo(*source_.dataset, source_.instance(), plan.recipe.frame_for(source_.condition), bytes);
  framed_.scene.flags = source_.flags;
  inputs_digest_ = inputs_digest(source_, bytes);
  for (const Condition* condition : item.conditions) {
    for (const std::string& prefix : prefixes_of(condition->chain)) ++shared_[prefix].first;
  }
}

std::string StimulusMaker::stimulus_id(const Condition& condition) const {
  return item_.label(plan_.recipe) + condition.code();
}

Supplies StimulusMaker::supplies_for(const Condition& condition, Stage& stage) {
  Supplies supplies;
  supplies.target = [&](std::size_t index) { return targets_.target(condition, index); };
  supplies.donor = [&](DonorKind kind) {
    if (!source_.donors.contains(kind)) fail("it asks for a donor that its declaration does not mention");
    stage.donor = &source_.donors.at(kind)[item_.view];
    cv::Mat& pixels = donor_pixels_[kind];
    if (pixels.empty())
      pixels =
          read_donor(*plan_.donor_pool, *stage.donor, plan_.recipe.frame.color == FrameOptions::Color::gray);
    return pixels;
  };
  if (!source_.mesh.empty())
    supplies.mesh = [&] { return stage.mesh = meshes_.load(path_within(plan_.mesh_folder, source_.mesh)); };
  return supplies;
}

StimulusMaker::Stage StimulusMaker::run(const Condition& condition, std::size_t steps) {
  const Chain& chain = condition.chain;
  const Random random = Random(plan_.recipe.seed).stream("steps").stream(source_.id).stream(item_.view);
  const std::vector<std::string> prefixes = prefixes_of(chain);
  Stage stage{framed_.scene};
  for (std::size_t index = 0; index < steps; ++index) {
    auto& [users, result] = shared_[prefixes[index]];
    if (result) {
      stage = *result;
    } else {
      stage.scene = apply_step(chain, index, stage.scene, random, supplies_for(condition, stage));
    }
    result = --users > 0 ? std::optional(stage) : std::nullopt;
  }
  return stage;
}

void StimulusMaker::describe(const Stage& stage, ManifestRow& row) {
  const Photo& photo = source_.photo();
  row.insert({{"category", source_.category},
              {"source_id", source_.id},
              {"image_id", photo.id},
              {"annotation_id", source_.instance().id},
              {"license", photo.license},
              {"source_url", photo.url},
              {"pixels_per_degree", fmt::format("{}", stage.scene.pixels_per_degree)},
              {"view", std::to_string(item_.view + 1)}});
  if (!framed_.window.empty()) add_rect("crop", framed_.window, row);
  if (!stage.scene.mask.empty()) add_rect("box", stage.scene.box, row);
  if (stage.mesh) row.insert({{"mesh", source_.mesh}, {"mesh_credit", stage.mesh->credit}});
  std::set<std::string> flags = stage.scene.flags;
  if (stage.donor != nullptr) {
    const Photo& donor = plan_.donor_pool->photos[stage.donor->photo];
    row.insert({{"donor_image_id", donor.id}, {"donor_license", donor.license}, {"donor_url", donor.url}});
    if (!stage.donor->category.empty()) row["donor_category"] = stage.donor->category;
    flags.insert(stage.donor->flags.begin(), stage.donor->flags.end());
  }
  std::string& digest = digests_[{row["donor_image_id"], row["mesh"]}];
  if (digest.empty())
    digest =
        stimulus_inputs_digest(plan_, source_, inputs_digest_, row["donor_image_id"], row["mesh"], meshes_);
  row["inputs_sha256"] = digest;
  row["flags"] = join_flags(flags);
  row.insert(stage.scene.drawn.begin(), stage.scene.drawn.end());
}

void StimulusMaker::add_mask(const cv::Mat& mask, Stimulus& stimulus) {
  const bool is_the_sources = mask.data == framed_.scene.mask.data;
  std::string digest = is_the_sources ? source_mask_digest_ : "";
  if (digest.empty()) {
    stimulus.mask_png = encode_png(mask);
    digest = sha256(stimulus.mask_png);
  }
  if (is_the_sources) source_mask_digest_ = digest;
  stimulus.row["mask"] =
      fmt::format("masks/{}.png", is_the_sources ? source_.id : stimulus.row["stimulus_id"]);
  stimulus.row["mask_sha256"] = digest;
}

Contribution StimulusMaker::measure(const Condition& condition, std::size_t index) {
  return with_context(condition.name, [&] {
    const Stage stage = run(condition, index);
    ManifestRow row;
    describe(stage, row);
    return Contribution{&condition, index, measure_step(condition.chain[index], stage.scene),
                        row.at("inputs_sha256")};
  });
}

Stimulus StimulusMaker::make(const Condition& condition) {
  const Stage stage = with_context(condition.name, [&] { return run(condition, condition.chain.size()); });
  if (source_.dataset->kind == Dataset::Kind::meshes && !stage.mesh) {
    fail("{}: the source is only a mesh, and no step of this condition draws it", condition.name);
  }
  const std::string id = stimulus_id(condition);
  Stimulus stimulus{
      {{"stimulus_id", id}, {"filename", "images/" + id + ".png"}, {"condition", condition.name}},
      encode_png(to_bytes(stage.scene.image)),
      {}};
  stimulus.row["sha256"] = sha256(stimulus.png);
  if (!stage.scene.mask.empty()) add_mask(stage.scene.mask, stimulus);
  describe(stage, stimulus.row);
  if (const std::string digest = targets_.digest(condition); !digest.empty())
    stimulus.row[target_column] = digest;
  // As a table reads them back, so that a resumed or merged set has the same bytes.
  for (auto& [column, cell] : stimulus.row) cell = std::string(trim(cell));
  return stimulus;
}

}  // namespace stimforge
