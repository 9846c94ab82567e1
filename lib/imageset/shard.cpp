#include "stimforge/imageset/shard.hpp"

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::int64_t index = parse_integer(text.substr(0, slash)).value_or(-1);
  const std::int64_t count =
      slash == std::string_view::npos ? 0 : parse_integer(text.substr(slash + 1)).value_or(0);
  if (index < 0 || index >= count || std::cmp_greater(count, max_shards)) {
    fail<UsageError>("'{}' is not a shard: give I/N, with I from 0 to N-1 and N at most {}", text,
                     max_shards);
  }
  return {static_cast<std::size_t>(index), static_cast<std::size_t>(count)};
}

std::string Shard::text() const { return fmt::format("{}/{}", index, count); }

}  // namespace stimforge
