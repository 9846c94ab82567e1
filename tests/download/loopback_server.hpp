#pragma once

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "stimforge/core/error.hpp"

namespace stimforge::test {

/// Answers each request on 127.0.0.1 with raw bytes, so that a test can also send broken HTTP.
class LoopbackServer {
 public:
  /// Takes the path without its slash, and how often it has been asked for, this time included.
  using Handler = std::function<std::string(const std::string& name, int attempt)>;

  LoopbackServer() {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    socklen_t size = sizeof(address_);
    if (::bind(socket_, address, size) != 0 || ::listen(socket_, 64) != 0 ||
        ::getsockname(socket_, address, &size) != 0)
      fail("cannot listen on loopback");
    thread_ = std::thread([this] {
      for (int peer = 0; (peer = ::accept(socket_, nullptr, nullptr)) >= 0; ::close(peer)) answer(peer);
    });
  }
  ~LoopbackServer() {
    ::shutdown(socket_, SHUT_RDWR);
    thread_.join();
    ::close(socket_);
  }

  [[nodiscard]] std::string url() const {
    return fmt::format("http://127.0.0.1:{}/", ntohs(address_.sin_port));
  }
  /// Also forgets the requests so far.
  void handle(Handler handler) {
    const std::scoped_lock lock(mutex_);
    handler_ = std::move(handler);
    requests_.clear();
  }
  std::map<std::string, int> requests() {
    const std::scoped_lock lock(mutex_);
    return requests_;
  }

 private:
  void answer(int peer) {
    std::string request;
    for (std::array<char, 1024> bytes{}; !request.ends_with("\r\n\r\n");) {
      const ssize_t count = ::read(peer, bytes.data(), bytes.size());
      if (count <= 0) return;
      request.append(bytes.data(), count);
    }
    const std::size_t start = request.find('/') + 1;
    const std::string name = request.substr(start, request.find(' ', start) - start);
    std::unique_lock lock(mutex_);
    const std::string response = handler_(name, ++requests_[name]);
    lock.unlock();
    ::send(peer, response.data(), response.size(), MSG_NOSIGNAL);
  }

  int socket_ = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_{};
  std::mutex mutex_;
  Handler handler_;
  std::map<std::string, int> requests_;
  std::thread thread_;
};

}  // namespace stimforge::test
