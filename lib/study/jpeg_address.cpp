#include "stimforge/study/jpeg_address.hpp"

#include <memory>
#include <vector>

#include <openssl/evp.h>
#include <turbojpeg.h>

#include "stimforge/core/error.hpp"

namespace stimforge::analysis {

std::string jpeg_address(const cv::Mat& image) {
  constexpr int quality = 80;
  const bool gray = image.channels() == 1;
  const int sampling = gray ? TJSAMP_GRAY : TJSAMP_420;
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(image.cols, image.rows, sampling);
  std::vector<unsigned char> jpeg(size);
  unsigned char* bytes = jpeg.data();
  if (tjCompress2(encoder.get(), image.data, image.cols, image.step, image.rows, gray ? TJPF_GRAY : TJPF_RGB,
                  &bytes, &size, sampling, quality, TJFLAG_NOREALLOC) != 0) {
    fail("cannot make a thumbnail: {}", tjGetErrorStr2(encoder.get()));
  }
  std::string base64((size + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(base64.data()), bytes, size);
  return "data:image/jpeg;base64," + base64;
}

}  // namespace stimforge::analysis
