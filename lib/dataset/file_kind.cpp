#include "stimforge/dataset/file_kind.hpp"

#include <algorithm>

#include "stimforge/dataset/coco/json_file.hpp"

namespace stimforge {
namespace {

bool is_archive(std::string_view start) {
  constexpr std::size_t tar_mark = 257;
  for (const std::string_view mark :
       {"PK\x03\x04", "\x1F\x8B", "BZh", "\xFD\x37zXZ", "7z\xBC\xAF", "\x28\xB5\x2F\xFD", "Rar!"}) {
    if (start.starts_with(mark)) return true;
  }
  return start.find('\0') != std::string_view::npos && start.find("ustar", tar_mark) == tar_mark;
}

FileKind kind_of_json(coco::JsonFile& file) {
  const auto lists = [&](std::string_view list, std::string_view key) {
    return file.has_list(list) && file.first_record_has(list, key);
  };
  if (file.has_record("image")) return FileKind::sa1b;
  if (lists("annotations", "segmentation") || lists("annotations", "segments_info") ||
      lists("", "segmentation"))
    return FileKind::coco;
  if (file.has_list("shapes")) return FileKind::labelme;
  // A task of its JSON export, or of JSON-MIN.
  return lists("", "data") || lists("", "annotation_id") ? FileKind::label_studio : FileKind::unknown;
}

}  // namespace

FileKind kind_of_file(const Path& path) {
  try {
    const InputFile file(path);
    std::string start(std::min<std::uint64_t>(file.size(), 512), '\0');
    file.read(0, start);
    if (is_archive(start)) return FileKind::archive;
    if (start[std::min(start.find_first_not_of("\xEF\xBB\xBF \t\r\n"), start.size())] == '<')
      return start.find("<annotations>") == std::string::npos ? FileKind::other_xml : FileKind::cvat_xml;
    return coco::with_json(file, kind_of_json);
  } catch (const Error&) {
    return FileKind::unknown;
  }
}

}  // namespace stimforge
