#include "stimforge/imageset/gallery.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "stimforge/core/embedded.hpp"

namespace stimforge {

const EmbeddedFiles& gallery_files();

namespace {

/// With no "<" left in it, users' text cannot end the script element.
std::string script_data(const nlohmann::json& data) {
  std::string safe;
  for (const char letter : data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {
    safe += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return safe;
}

}  // namespace

GalleryWriter::GalleryWriter(const Path& path, const std::string& title,
                             const std::vector<std::string>& columns, cv::Size image_size)
    : file_(path) {
  const nlohmann::json heading = {
      {"title", title}, {"columns", columns}, {"width", image_size.width}, {"height", image_size.height}};
  file_.write(fmt::format("{}<style>\n{}</style>\n<script type=\"application/json\" id=\"data\">[\n{}",
                          gallery_files().at("page.html"), gallery_files().at("gallery.css"),
                          script_data(heading)));
}

void GalleryWriter::add(const std::string& label, const std::vector<ManifestRow>& rows) {
  if (rows.empty()) return;
  nlohmann::json source = {{"label", label}, {"category", rows.front().at("category")}};
  for (const ManifestRow& row : rows) {
    nlohmann::json& cell = source["cells"].emplace_back();
    for (const char* key : {"condition", "filename", "mask", "flags", "donor_image_id"}) {
      if (row.contains(key) && !row.at(key).empty()) cell[key] = row.at(key);
    }
  }
  for (const char* key : {"image_id", "annotation_id", "license"}) {
    if (rows.front().contains(key)) source[key] = rows.front().at(key);
  }
  file_.write(",\n" + script_data(source));
}

void GalleryWriter::finish(const std::string& notice) {
  file_.write(fmt::format(",\n{}]</script>\n<script>\n{}</script>\n", script_data(notice),
                          gallery_files().at("gallery.js")));
  file_.commit();
}

bool GalleryWriter::wrote(const Path& path) {
  return read_file(path).find(R"(<meta name="generator" content="stimforge">)") != std::string::npos;
}

}  // namespace stimforge
