#pragma once

#include <mutex>

#include <opencv2/core/mat.hpp>

namespace stimforge {

/// Keeps the image that was last made, since the next stimulus of a set usually needs the same. It is shared,
/// so it must never be written into, or become part of a scene. Safe to call from many threads.
template <typename Key>
class LastImage {
 public:
  template <typename Make>
  cv::Mat get(const Key& key, const Make& make) {
    std::unique_lock lock(mutex_);
    if (!image_.empty() && key == key_) return image_;
    lock.unlock();
    cv::Mat made = make();
    if (made.total() * made.elemSize() > most_bytes) return made;
    lock.lock();
    key_ = key;
    return image_ = made;
  }

 private:
  static constexpr std::size_t most_bytes = 64 << 20;

  std::mutex mutex_;
  Key key_{};
  cv::Mat image_;
};

}  // namespace stimforge
