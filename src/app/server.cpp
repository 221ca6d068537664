#include "app/server.hpp"

#include <fmt/format.h>

#include "app/bounded_server.hpp"
#include "app/routes.hpp"
#include "earmark/report.hpp"
#include "os/files.hpp"
#include "os/serving.hpp"
#include "os/stamp.hpp"

namespace earmark::app {
namespace {

using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t secret_size = 16;        // bytes
constexpr std::size_t largest_body = 4 << 20;  // bytes: the ids of half a million tracks
constexpr std::size_t threads = 32;            // one for each connection, of which a browser opens six
constexpr std::size_t requests_a_connection = 1000;
constexpr std::chrono::seconds longest_pause{60};  // in taking an answer; a player then asks again

httplib::Headers safety_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "no-referrer"},
          {"X-Content-Type-Options", "nosniff"}};
}

/// The library cuts any answer to the ranges of its request, and does not hold them against its length. So
/// they are put right here. The request is an ordinary variable of the library's.
httplib::Ranges& ranges_of(const Request& request) { return const_cast<Request&>(request).ranges; }

/// Through a provider, since the library would spend seconds on compressing a plain body.
void send(Response& response, std::string bytes, const std::string& type) {
  const auto body = std::make_shared<std::string>(std::move(bytes));
  if (body->empty()) return;
  response.set_content_provider(body->size(), type,
                                [body](std::size_t offset, std::size_t count, httplib::DataSink& sink) {
                                  return sink.write(body->data() + offset, count);
                                });
}

void send_error(const Request& request, Response& response, int code, const std::string& message) {
  ranges_of(request).clear();
  response.status = code;
  send(response, text_of({{"error", message}}), "application/json");
}

void send_exception(const Request& request, Response& response, const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Refusal& refusal) {
    send_error(request, response, refusal.code, refusal.what());
  } catch (const Error& error) {
    send_error(request, response, status::bad_request, error.what());
  } catch (const std::exception& error) {
    send_error(request, response, status::internal_error, error.what());
  }
}

/// For what the library refuses by itself.
Handled explain_refusal(const Request& request, Response& response) {
  if (response.has_header("Content-Type")) return Handled::Unhandled;
  std::string message = "the request is malformed, or beyond the limits";
  if (response.status == status::not_found) message = "there is nothing at this address";
  if (response.status == status::too_large) message = "the request is larger than the limit of 4 MB";
  send_error(request, response, response.status, message);
  return Handled::Handled;
}

/// It takes as long wherever the two differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

/// A site can point its own name at 127.0.0.1, so the name must be one that no site has. Any port will do,
/// since a tunnel has its own.
void check_sender(const Request& request) {
  static const std::regex own_name(R"((127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?)");
  const auto host = request.get_header_value("Host");
  if (request.get_header_value_count("Host") != 1 || !std::regex_match(host, own_name)) {
    throw Refusal(status::forbidden, "the app answers only at 127.0.0.1 and localhost");
  }
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    throw Refusal(status::forbidden, "the app answers only its own pages");
  }
}

/// The library's limit on size holds only for a body that states its length and is not compressed.
void check_body(const Request& request) {
  if (request.method == "GET" || request.method == "HEAD") return;
  if (request.method != "POST") throw Refusal(status::method_not_allowed, "only GET and POST are served");
  if (!request.has_header("Content-Length") || request.has_header("Transfer-Encoding")) {
    throw Refusal(status::length_required, "the request must state its length");
  }
  const std::string type = request.path.ends_with("/bytes") ? "application/octet-stream" : "application/json";
  if (!request.get_header_value("Content-Type").starts_with(type) || request.has_header("Content-Encoding")) {
    throw Refusal(status::unsupported_type, "the request must be plain " + type);
  }
}

Json input_of(const Request& request) {
  Json input = Json::object();
  if (request.method == "POST") {
    input = Json::parse(request.body, nullptr, false);
    if (!input.is_object()) throw Error("the request is not an object of JSON");
  } else {
    for (const auto& [name, value] : request.params) input[name] = value;
  }
  if (request.matches.size() > 1) input["id"] = request.matches.str(1);
  return input;
}

/// The ID in its path.
std::int64_t id_in(const Request& request) { return std::stoll(request.matches.str(1)); }

/// Keeps one range, within the size. Several are answered with all of the file, as RFC 9110 allows.
void fit_range(const Request& request, Response& response, std::int64_t size) {
  auto& ranges = ranges_of(request);
  if (ranges.size() != 1) return ranges.clear();
  auto& [first, last] = ranges[0];
  if (first < 0) {
    first = size - std::clamp<std::int64_t>(last, 0, size);
    last = -1;
  }
  if (last < 0 || last >= size) last = size - 1;
  if (first < size) return;
  response.set_header("Content-Range", fmt::format("bytes */{}", size));
  throw Refusal(status::range_not_satisfiable, "that is past the end of the track");
}

void send_audio(const Track& track, const Request& request, Response& response, App& app) {
  std::uint64_t size = 0;
  if (const auto failure = failure_of([&] { size = Player::size(track); })) {
    const bool has_gone = !os::Stamp::of(track.path);
    throw Refusal(has_gone ? status::not_found : status::unsupported_type, *failure);
  }
  fit_range(request, response, static_cast<std::int64_t>(size));
  response.set_header("Accept-Ranges", "bytes");
  response.set_content_provider(
      size, "audio/wav", [&app, track](std::size_t offset, std::size_t count, httplib::DataSink& sink) {
        try {
          const auto bytes = app.player.read(track, offset, count);
          return !bytes.empty() && sink.write(bytes.data(), bytes.size());
        } catch (const std::exception& error) {
          app.settings.notice(error.what());
          return false;
        }
      });
}

void send_cover(const Request& request, Response& response, App& app) {
  auto cover = app.player.cover(track_with(id_in(request), app).track);
  response.set_header("Cache-Control", "private, max-age=3600");
  if (cover) return send(response, std::move(cover->bytes), cover->type);
  response.status = status::no_content;
}

std::string type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  return "text/html; charset=utf-8";
}

/// Only the files that are built in. Nothing is ever read by a name from a request.
void send_page(const Request& request, Response& response) {
  const auto name = request.matches.length(1) == 0 ? "app.html" : request.matches.str(1);
  const auto text = web_file(name);
  if (!text) throw Refusal(status::not_found, "there is nothing at this address");
  send(response, std::string(*text), type_of(name));
}

void add_routes(httplib::Server& http, const std::string& root, App& app) {
  const auto pattern_of = [&](std::string_view path) {
    return root + "api/" + std::regex_replace(std::string(path), std::regex("ID"), R"((\d{1,18}))");
  };
  for (const auto& routes :
       {library_routes(), word_routes(), playlist_routes(), mix_routes(), tag_routes()}) {
    for (const auto& route : routes) {
      const httplib::Server::Handler handler = [&app, route](const Request& request, Response& response) {
        const Json input = input_of(request);
        send(response, text_of(route.answer(app, Input(input))), "application/json");
      };
      if (route.method == Route::Method::get) {
        http.Get(pattern_of(route.path), handler);
      } else {
        http.Post(pattern_of(route.path), handler);
      }
    }
  }
  http.Get(pattern_of("tracks/ID/audio"), [&app](const Request& request, Response& response) {
    send_audio(track_with(id_in(request), app).track, request, response, app);
  });
  http.Get(pattern_of("uploads/ID/audio"), [&app](const Request& request, Response& response) {
    const auto track = app.uploads.lock()->whole(id_in(request)).track;
    send_audio(track, request, response, app);
  });
  http.Post(pattern_of("uploads/ID/bytes"), [&app](const Request& request, Response& response) {
    app.uploads.lock()->append(id_in(request), request.body);
    send(response, "{}", "application/json");
  });
  http.Get(pattern_of("tracks/ID/cover"),
           [&app](auto& request, auto& response) { send_cover(request, response, app); });
  http.Get(root + "([-./a-z0-9_]{0,100})", send_page);
}

}  // namespace

Server::Server(App& app, int port)
    : http_(std::make_unique<BoundedServer>()),
      root_('/' + os::random_hex(secret_size) + '/'),
      ticket_("/open-" + os::random_hex(secret_size)) {
  auto& http = *http_;
  http.new_task_queue = [] { return new httplib::ThreadPool(threads); };
  http.set_socket_options(os::allow_rebinding);
  http.set_tcp_nodelay(true);
  http.set_keep_alive_max_count(requests_a_connection);
  http.set_write_timeout(longest_pause.count());
  http.set_payload_max_length(largest_body);
  http.set_default_headers(safety_headers());
  http.set_exception_handler(send_exception);
  http.set_error_handler(httplib::Server::HandlerWithResponse(explain_refusal));
  http.set_pre_routing_handler([this](const Request& request, Response& response) {
    if (!request.path.ends_with("/audio")) ranges_of(request).clear();
    check_sender(request);
    const bool has_ticket = starts_with_secret(request.path, ticket_);
    if (has_ticket && os::is_own_connection(request.remote_port, port_)) {
      response.set_redirect(root_, status::see_other);
      return Handled::Handled;
    }
    if (!starts_with_secret(request.path, root_)) {
      throw Refusal(status::forbidden, "use the whole address that Earmark printed; each run has a new one");
    }
    check_body(request);
    return Handled::Unhandled;
  });
  http.set_post_routing_handler([](const Request&, Response& response) {
    if (!response.has_header("Cache-Control")) response.set_header("Cache-Control", "no-store");
    // The body of a request that was refused may be unread, so nothing should follow it.
    if (response.status >= status::bad_request && !response.has_header("Connection")) {
      response.set_header("Connection", "close");
    }
  });
  add_routes(http, root_, app);

  port_ = port == 0 ? http.bind_to_any_port(loopback) : port;
  if (port_ < 0 || (port != 0 && !http.bind_to_port(loopback, port))) {
    throw_errno(fmt::format("port {} of {} cannot be used", port, loopback));
  }
  http.lengthen_queue();
}

Server::~Server() = default;

std::string Server::address() const { return fmt::format("http://{}:{}{}", loopback, port_, root_); }

std::string Server::address_for_browser() const {
  return fmt::format("http://{}:{}{}", loopback, port_, ticket_);
}

void Server::listen() { http_->listen_after_bind(); }

}  // namespace earmark::app
