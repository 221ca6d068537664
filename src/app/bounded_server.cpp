#include "app/bounded_server.hpp"

#include "os/serving.hpp"

namespace earmark::app {

void BoundedServer::lengthen_queue() { os::lengthen_queue(svr_sock_); }

#ifndef CPPHTTPLIB_HEADER_MAX_COUNT

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t largest_head = 32 << 10;  // bytes, which any socket's buffer holds
constexpr std::string_view too_large =
    "HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

enum class Head : std::uint8_t { whole, missing, oversized };

Head wait_for_head(int socket, Clock::time_point deadline) {
  for (std::size_t known = 0; known < largest_head;) {
    const auto patience = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const auto bytes = os::peek(socket, known, largest_head, patience);
    if (bytes.find("\r\n\r\n") != std::string::npos) return Head::whole;
    if (bytes.size() <= known) return Head::missing;
    known = bytes.size();
  }
  return Head::oversized;
}

}  // namespace

bool BoundedServer::with_stream(socket_t socket, const auto& use) {
  using httplib::detail::process_client_socket;
  if constexpr (requires { process_client_socket(socket, 0, 0, 0, 0, use); }) {
    return process_client_socket(socket, read_timeout_sec_, 0, write_timeout_sec_, 0, use);
  } else {
    return process_client_socket(socket, read_timeout_sec_, 0, write_timeout_sec_, 0, 0, Clock::now(), use);
  }
}

bool BoundedServer::answer(auto& stream, bool is_last, bool& is_closed) {
  if constexpr (requires { process_request(stream, is_last, is_closed, nullptr); }) {
    return process_request(stream, is_last, is_closed, nullptr);
  } else {
    std::string address;
    int port = 0;
    stream.get_remote_ip_and_port(address, port);
    return process_request(stream, address, port, "", 0, is_last, is_closed, nullptr);
  }
}

bool BoundedServer::process_and_close_socket(socket_t socket) {
  auto head = Head::missing;
  bool is_closed = false;
  for (auto left = keep_alive_max_count_; left > 0 && !is_closed; --left) {
    head = wait_for_head(socket, Clock::now() + std::chrono::seconds(keep_alive_timeout_sec_));
    const auto answer_one = [&](httplib::Stream& stream) { return answer(stream, left == 1, is_closed); };
    if (head != Head::whole || !with_stream(socket, answer_one)) break;
  }
  os::hang_up(socket, head == Head::oversized ? too_large : "");
  return true;
}

#endif

}  // namespace earmark::app
