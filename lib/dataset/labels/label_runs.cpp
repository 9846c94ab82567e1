#include "stimforge/dataset/labels/label_runs.hpp"

#include <memory>

#include <opencv2/core.hpp>
#include <tbb/enumerable_thread_specific.h>

#include "stimforge/core/error.hpp"

namespace stimforge {

LabelRuns split_labels(const cv::Mat& labels, const cv::Mat& objects) {
  constexpr std::size_t most_labels = 10'000;
  const cv::Mat label_columns = labels.t();
  const cv::Mat object_columns = objects.empty() ? cv::Mat() : objects.t();
  const std::vector<std::uint32_t> no_objects(labels.rows);
  LabelRuns found;
  for (int x = 0; x < labels.cols; ++x) {
    const auto* label = label_columns.ptr<std::uint32_t>(x);
    const auto* object = objects.empty() ? no_objects.data() : object_columns.ptr<std::uint32_t>(x);
    for (int top = 0, bottom = 0; top < labels.rows; top = bottom) {
      while (bottom < labels.rows && label[bottom] == label[top] && object[bottom] == object[top]) ++bottom;
      found[std::uint64_t{object[top]} << 32 | label[top]].runs.push_back({x, top, bottom});
    }
    if (found.size() > most_labels) fail("it is over the limit of {} labels; is it a photo?", most_labels);
  }
  return found;
}

decltype(Dataset::read_outline) outlines_by_photo(
    std::function<LabelRuns(std::uint32_t, const Photo&)> read) {
  // A photo's objects are asked for one after another, so each thread keeps its last photo.
  using Last = std::optional<std::pair<std::uint32_t, LabelRuns>>;
  return [read = std::move(read), kept = std::make_shared<tbb::enumerable_thread_specific<Last>>()](
             const Instance& instance, const Photo& photo) {
    Last& last = kept->local();
    if (!last || last->first != instance.photo) last.emplace(instance.photo, read(instance.photo, photo));
    return last->second[instance.outline_offset];
  };
}

}  // namespace stimforge
