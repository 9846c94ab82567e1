#pragma once

// Windows has the same sockets under other names.
#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <csignal>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace stimforge::test {

#ifdef _WIN32
using Socket = SOCKET;
inline void close_socket(Socket socket) { ::closesocket(socket); }
inline void start_sockets() {
  WSADATA about;
  ::WSAStartup(MAKEWORD(2, 2), &about);
}
#else
using Socket = int;
inline void close_socket(Socket socket) { ::close(socket); }
/// A client may hang up before the answer ends.
inline void start_sockets() { std::signal(SIGPIPE, SIG_IGN); }
#endif

inline Socket new_socket() {
  start_sockets();
  return ::socket(AF_INET, SOCK_STREAM, 0);
}

}  // namespace stimforge::test
