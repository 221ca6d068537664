#pragma once

#include <memory>
#include <string>

namespace earmark::app {

struct App;
class BoundedServer;

/// The app over HTTP, on 127.0.0.1. Every path begins with a secret. It is not in a cookie, since a browser
/// sends those to all the ports of a host, and so to other users' servers.
class Server {
 public:
  /// Takes the port, or for 0 any that is free. Throws if it cannot.
  Server(App& app, int port);
  ~Server();

  std::string address() const;

  /// An address that others may see, as on a command line. It leads to the real one, but only for this user.
  std::string address_for_browser() const;

  /// Answers requests from now on. It returns only if the system fails.
  void listen();

 private:
  std::unique_ptr<BoundedServer> http_;
  std::string root_;    ///< "/SECRET/"
  std::string ticket_;  ///< the path of address_for_browser
  int port_ = 0;
};

}  // namespace earmark::app
