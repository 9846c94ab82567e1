#pragma once

#include <optional>
#include <string>

#include "stimforge/operator/step.hpp"

namespace stimforge {

/// Reads a recipe of an earlier format version as the present one would say it. The rules are in
/// migration.cpp. For the present version it changes nothing.
class Migration {
 public:
  explicit Migration(int format) : format_(format) {}

  /// What a key of [select], [donors] or [frame], or of a collection ("collection"), is now given.
  [[nodiscard]] std::optional<std::string> key(const std::string& table, const std::string& name,
                                               const std::optional<std::string>& written) const;
  [[nodiscard]] TolerantStep step(const Registry& registry, const std::string& text,
                                  const std::filesystem::path& base) const;
  /// Format 1 took parameters that have no effect, so its recipes lose them without an error.
  [[nodiscard]] TolerantStep forgiving(TolerantStep parsed) const;

 private:
  int format_;
};

}  // namespace stimforge
