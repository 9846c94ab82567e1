#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stimforge/io/file.hpp"

namespace stimforge {

/// A large JSON file of records, cut up so that they can be parsed in parallel and in little memory.
struct RecordBatches {
  /// Consecutive objects, with the commas between them, that lie directly within the top object or list, or
  /// within the object's lists.
  struct Batch {
    std::uint64_t begin;
    std::uint64_t end;
  };
  std::vector<Batch> batches;
  /// The rest of the file, with {"batch": N} in place of batch N.
  std::string skeleton;
};

/// Follows only strings and braces. Parsing the skeleton and the batches checks everything else.
RecordBatches find_record_batches(const InputFile& file, std::uint64_t batch_bytes = 1 << 18);

}  // namespace stimforge
