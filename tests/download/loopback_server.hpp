#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <tuple>

#include "download/sockets.hpp"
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
      while (!is_ending_) {
        const Socket peer = ::accept(socket_, nullptr, nullptr);
        answer(peer);
        close_socket(peer);
      }
    });
  }
  ~LoopbackServer() {
    is_ending_ = true;
    // Only a visitor ends the wait for one on every system.
    const Socket visitor = new_socket();
    std::ignore = ::connect(visitor, reinterpret_cast<sockaddr*>(&address_), sizeof(address_));
    close_socket(visitor);
    thread_.join();
    close_socket(socket_);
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
  void answer(Socket peer) {
    std::string request;
    for (std::array<char, 1024> bytes{}; !request.ends_with("\r\n\r\n");) {
      const auto count = ::recv(peer, bytes.data(), bytes.size(), 0);
      if (count <= 0) return;
      request.append(bytes.data(), count);
    }
    const std::size_t start = request.find('/') + 1;
    const std::string name = request.substr(start, request.find(' ', start) - start);
    std::unique_lock lock(mutex_);
    const std::string response = handler_(name, ++requests_[name]);
    lock.unlock();
    ::send(peer, response.data(), response.size(), 0);
  }

  Socket socket_ = new_socket();
  std::atomic<bool> is_ending_ = false;
  sockaddr_in address_{};
  std::mutex mutex_;
  Handler handler_;
  std::map<std::string, int> requests_;
  std::thread thread_;
};

}  // namespace stimforge::test
