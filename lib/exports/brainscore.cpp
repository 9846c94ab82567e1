#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <zip.h>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"
#include "stimforge/exports/formats.hpp"
#include "stimforge/exports/piecewise_file.hpp"
#include "stimforge/imageset/imageset.hpp"

namespace stimforge {
namespace {

struct Style {
  std::string style;
  std::string source;
};

/// As the Igustibagus2024 benchmark names the conditions of the styles recipe.
Style benchmark_style(const std::string& condition) {
  static const std::map<std::string, Style> renamed = {{"hvm", {"original", "Silhouette"}},
                                                       {"coco_color", {"cococolor", "COCOColor"}},
                                                       {"coco_gray", {"cocogray", "COCOGray"}},
                                                       {"tdw", {"tdw", "TDW"}}};
  static const std::set<std::string> shapes = {"silhouette", "convex_hull", "outline", "skeleton"};
  static const std::set<std::string> art = {"cartoon", "line_drawing", "mosaic", "painting", "sketch"};
  if (renamed.contains(condition)) return renamed.at(condition);
  if (shapes.contains(condition)) return {condition, "Silhouette"};
  return {condition, art.contains(condition) ? "Art" : "stimforge"};
}

/// The benchmark's class names, unless that would join two of the set's categories.
std::map<std::string, std::string> benchmark_labels(const Imageset& set) {
  std::map<std::string, std::string> labels;
  for (std::size_t row = 0; row < set.size(); ++row)
    labels[set.cell(row, "category")] = set.cell(row, "category");
  for (const auto& [ours, theirs] : {std::pair{"airplane", "plane"}, {"person", "face"}}) {
    if (labels.contains(ours) && !labels.contains(theirs)) labels[ours] = theirs;
  }
  return labels;
}

std::string column_name(const std::string& column) {
  // To Brain-Score, image_id is the old name of stimulus_id.
  if (column == "image_id") return "source_image_id";
  std::string name = lower_case(column);
  std::ranges::replace_if(name, [](char letter) { return letters_and_digits({&letter, 1}).empty(); }, '_');
  return name;
}

/// Brain-Score expects the archive to have no folders.
std::string archived_name(const Imageset& set, std::size_t row) {
  return set.image_path(row).filename().string();
}

void write_stimulus_table(const Imageset& set, const Path& path) {
  std::vector<std::string> header = {"stimulus_id",  "filename",        "object_label",
                                     "object_style", "stimulus_source", "background_id"};
  const Table& manifest = set.manifest();
  std::vector<std::size_t> carried;
  for (std::size_t column = 0; column < manifest.header().size(); ++column) {
    const std::string name = column_name(manifest.header()[column]);
    if (std::ranges::count(header, name) > 0 || name == "mask" || name == "mask_sha256") continue;
    header.push_back(name);
    carried.push_back(column);
  }
  const auto labels = benchmark_labels(set);
  const auto background_column = manifest.find_column("background_id");
  PiecewiseFile file(path);
  file.write(csv_line(header));
  for (std::size_t row = 0; row < set.size(); ++row) {
    const Style style = benchmark_style(set.cell(row, "condition"));
    const std::string background(background_column ? manifest.cell(row, *background_column) : "");
    std::vector<std::string> cells = {set.cell(row, "stimulus_id"),
                                      archived_name(set, row),
                                      labels.at(set.cell(row, "category")),
                                      style.style,
                                      style.source,
                                      background.empty() ? "0" : background};
    for (const std::size_t column : carried) cells.emplace_back(manifest.cell(row, column));
    file.write(csv_line(cells));
  }
  file.commit();
}

/// With one date and one mode for every entry, so that the bytes depend on the images alone.
void write_archive(const Imageset& set, const Path& path) {
  constexpr zip_uint16_t january_1980 = (1 << 5) | 1;
  constexpr zip_uint32_t readable_file = 0100644U << 16;
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(
      zip_open(path.string().c_str(), ZIP_CREATE | ZIP_EXCL, nullptr), zip_discard);
  if (!archive) fail("{}: cannot write", path.string());
  const auto check = [&](zip_int64_t result) {
    if (result < 0) fail("{}: cannot write: {}", path.string(), zip_strerror(archive.get()));
    return result;
  };
  for (std::size_t row = 0; row < set.size(); ++row) {
    zip_source_t* file = zip_source_file(archive.get(), set.image_path(row).string().c_str(), 0, 0);
    const zip_int64_t entry =
        file == nullptr ? -1 : zip_file_add(archive.get(), archived_name(set, row).c_str(), file, 0);
    if (entry < 0) zip_source_free(file);
    check(zip_set_file_compression(archive.get(), check(entry), ZIP_CM_STORE, 0));
    check(zip_file_set_dostime(archive.get(), entry, 0, january_1980, 0));
    check(zip_file_set_external_attributes(archive.get(), entry, 0, ZIP_OPSYS_UNIX, readable_file));
  }
  check(zip_close(archive.get()));
  std::ignore = archive.release();
}

/// A piece at a time, since an archive can be larger than memory.
std::string sha1_of(const Path& path) {
  const InputFile file(path);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (EVP_DigestInit(hash.get(), EVP_sha1()) != 1)
    fail("OpenSSL offers no SHA-1, by which Brain-Score checks its files");
  std::string piece(std::size_t{1} << 20, '\0');
  for (std::uint64_t offset = 0; offset < file.size(); offset += piece.size()) {
    piece.resize(std::min<std::uint64_t>(piece.size(), file.size() - offset));
    file.read(offset, piece);
    EVP_DigestUpdate(hash.get(), piece.data(), piece.size());
  }
  std::array<unsigned char, 20> digest{};
  EVP_DigestFinal(hash.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

void write_brainscore(const ExportJob& job) {
  const std::string name = job.options.name.empty() ? export_defaults::name : job.options.name;
  std::string rest = name;
  std::erase_if(rest, [](char letter) { return letter == '_' || letter == '-' || letter == '.'; });
  if (letters_and_digits(rest) != rest || rest.empty() || rest.front() != name.front())
    fail<UsageError>("--name: '{}' must be letters and digits, with '_', '-' or '.' between them", name);
  // Brain-Score's loader finds the files by this name.
  std::string stem = "stimulus_" + name;
  std::ranges::replace(stem, '.', '_');
  const Path table = job.folder / (stem + ".csv");
  const Path archive = job.folder / (stem + ".zip");
  write_stimulus_table(job.set, table);
  write_archive(job.set, archive);
  write_file(job.folder / "hashes.json",
             fmt::format(R"({{"identifier": "{}", "csv_sha1": "{}", "zip_sha1": "{}"}}{})", name,
                         sha1_of(table), sha1_of(archive), '\n'));
}

}  // namespace stimforge
