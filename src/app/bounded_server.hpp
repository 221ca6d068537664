#pragma once

#include <httplib.h>

namespace earmark::app {

/// Before version 0.22, cpp-httplib reads a request's line and headers without limit in size or time. This
/// server hands it a request only once all of those have come, within 32 kB and a few seconds.
class BoundedServer : public httplib::Server {
 public:
  /// Call it after binding. The library lets just five connections wait, and one more is delayed by a second.
  void lengthen_queue();

#ifndef CPPHTTPLIB_HEADER_MAX_COUNT
 private:
  bool process_and_close_socket(socket_t socket) override;

  /// These are templates so that they can suit each version's parameters.
  bool with_stream(socket_t socket, const auto& use);
  bool answer(auto& stream, bool is_last, bool& is_closed);
#endif
};

}  // namespace earmark::app
