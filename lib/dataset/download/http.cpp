#include "stimforge/dataset/download/http.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <curl/curl.h>

#include "stimforge/core/version.hpp"

namespace stimforge {
namespace {

constexpr std::size_t max_download_bytes = std::size_t{64} << 20;

void* new_handle() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) fail<FatalError>("libcurl failed to start");
  return curl_easy_init();
}

template <typename Value>
void set_option(void* handle, CURLoption option, Value value) {
  if (const CURLcode code = curl_easy_setopt(handle, option, value))
    fail("libcurl, which must be 7.85 or later, refused a setting: {}", curl_easy_strerror(code));
}

/// A wheel's libcurl expects the certificates where they were on the machine that built it.
void find_certificates(void* handle) {
  const char* expected = nullptr;
  curl_easy_getinfo(handle, CURLINFO_CAINFO, &expected);
  std::error_code ignored;
  if (expected == nullptr || std::filesystem::exists(expected, ignored)) return;
  // Those of Debian, Red Hat, SUSE and macOS.
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::filesystem::exists(path, ignored)) return set_option(handle, CURLOPT_CAINFO, path);
  }
}

/// Counts for itself, since a server need not announce the size.
std::size_t receive(char* bytes, std::size_t /*unit*/, std::size_t count, void* destination) noexcept {
  std::string& body = *static_cast<std::string*>(destination);
  if (body.size() + count > max_download_bytes) return 0;
  body.append(bytes, count);
  return count;
}

bool may_pass(CURLcode code, long status) {
  if (code == CURLE_HTTP_RETURNED_ERROR) return status >= 500 || status == 408 || status == 429;
  constexpr std::array passing = {CURLE_COULDNT_RESOLVE_PROXY,
                                  CURLE_COULDNT_RESOLVE_HOST,
                                  CURLE_COULDNT_CONNECT,
                                  CURLE_PARTIAL_FILE,
                                  CURLE_OPERATION_TIMEDOUT,
                                  CURLE_SSL_CONNECT_ERROR,
                                  CURLE_GOT_NOTHING,
                                  CURLE_SEND_ERROR,
                                  CURLE_RECV_ERROR,
                                  CURLE_HTTP2,
                                  CURLE_HTTP2_STREAM};
  return std::ranges::count(passing, code) > 0;
}

}  // namespace

HttpClient::HttpClient() : handle_(new_handle(), curl_easy_cleanup) {
  void* handle = handle_.get();
  find_certificates(handle);
  set_option(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  set_option(handle, CURLOPT_FOLLOWLOCATION, 1L);
  set_option(handle, CURLOPT_MAXREDIRS, 5L);
  set_option(handle, CURLOPT_FAILONERROR, 1L);
  set_option(handle, CURLOPT_NOSIGNAL, 1L);
  set_option(handle, CURLOPT_CONNECTTIMEOUT, 15L);
  set_option(handle, CURLOPT_LOW_SPEED_LIMIT, 1000L);
  set_option(handle, CURLOPT_LOW_SPEED_TIME, 15L);
  set_option(handle, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(max_download_bytes));
  set_option(handle, CURLOPT_USERAGENT, fmt::format("stimforge/{}", version()).c_str());
  set_option(handle, CURLOPT_WRITEFUNCTION, &receive);
}

std::string HttpClient::get(const std::string& url) {
  std::string body;
  set_option(handle_.get(), CURLOPT_URL, url.c_str());
  set_option(handle_.get(), CURLOPT_WRITEDATA, &body);
  const CURLcode code = curl_easy_perform(handle_.get());
  long status = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
  if (code == CURLE_OK && status == 200) return body;

  if (code == CURLE_FILESIZE_EXCEEDED || code == CURLE_WRITE_ERROR)
    fail("it is over the limit of {} MiB", max_download_bytes >> 20);
  if (code == CURLE_UNSUPPORTED_PROTOCOL) fail("it leads to something other than http or https");
  const std::string cause = code == CURLE_OK || code == CURLE_HTTP_RETURNED_ERROR
                                ? fmt::format("the server answered {}", status)
                                : curl_easy_strerror(code);
  if (may_pass(code, status)) throw PassingHttpError(cause);
  throw Error(cause);
}

}  // namespace stimforge
