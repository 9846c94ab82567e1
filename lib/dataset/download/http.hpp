#pragma once

#include <memory>
#include <string>

#include "stimforge/core/error.hpp"
#include "stimforge/core/text.hpp"

namespace stimforge {

/// A failure that may pass: a broken connection, or a server that is busy or down.
class PassingHttpError : public Error {
 public:
  using Error::Error;
};

/// Whether it begins with http:// or https://.
inline bool is_web_address(const std::string& url) {
  const std::string start = lower_case(url.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

/// One thread's requests, which share a connection where they can.
class HttpClient {
 public:
  HttpClient();
  /// The body of a 200 answer, in one try. Only http and https are spoken, after a redirect too.
  std::string get(const std::string& url);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace stimforge
