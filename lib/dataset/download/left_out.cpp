// Stands in for the files that need a library, when STIMFORGE_DOWNLOADS is off.
#include "stimforge/core/left_out.hpp"

#include "stimforge/dataset/download/http.hpp"

namespace stimforge {

HttpClient::HttpClient() = default;

std::string HttpClient::get(const std::string& /*url*/) { fail_left_out("downloads", "STIMFORGE_DOWNLOADS"); }

}  // namespace stimforge
