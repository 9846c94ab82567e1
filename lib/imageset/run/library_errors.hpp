#pragma once

#include <filesystem>

#include <opencv2/core.hpp>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

/// Runs `action`, turning what OpenCV or the file system throws into an Error at `where`, so that it fails
/// one source and not the run.
template <typename Action>
decltype(auto) with_library_errors(std::string_view where, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const cv::Exception& error) {
    fail("{}: {}", where, trim(error.what()));
  } catch (const std::filesystem::filesystem_error& error) {
    fail("{}: {}", where, error.what());
  }
}

}  // namespace stimforge
