#pragma once

#include <nlohmann/json.hpp>

#include "app/app.hpp"
#include "earmark/error.hpp"
#include "earmark/explain.hpp"

/// Reading requests, and the shapes that several routes answer with.
namespace earmark::app {

using Json = nlohmann::json;

namespace status {
constexpr int no_content = 204;
constexpr int partial_content = 206;
constexpr int see_other = 303;
constexpr int bad_request = 400;
constexpr int forbidden = 403;
constexpr int not_found = 404;
constexpr int method_not_allowed = 405;
constexpr int conflict = 409;
constexpr int length_required = 411;
constexpr int too_large = 413;
constexpr int unsupported_type = 415;
constexpr int range_not_satisfiable = 416;
constexpr int internal_error = 500;
}  // namespace status

/// An Error with a status of its own. Any other is a bad request.
struct Refusal : Error {
  Refusal(int given, const std::string& message) : Error(message), code(given) {}
  int code;
};

/// The members of a request's body, or its query. A number or a flag may also be given as text, and null or
/// empty text is the same as no member. Its calls throw for a member of the wrong kind.
class Input {
 public:
  explicit Input(const Json& object);

  bool has(const char* name) const;
  std::string text(const char* name) const;
  bool flag(const char* name) const;
  std::optional<double> number(const char* name) const;
  std::size_t count(const char* name, std::size_t usual, std::size_t most) const;

  /// From a list, or from text with commas between.
  std::vector<std::int64_t> ids(const char* name) const;

  std::vector<std::string> texts(const char* name) const;
  Input object(const char* name) const;
  std::vector<Input> objects(const char* name) const;

 private:
  const Json& list(const char* name) const;

  const Json* members_;
};

inline constexpr std::size_t any_count = 1'000'000'000;

TrackFilter filter_in(const Input& input);
TrackOrder order_in(const Input& input);

/// The tracks of `ids`, `albums` or `filter`. Throws if none of those is given.
std::vector<TrackId> selection_in(const Input& input, App& app);
bool has_selection(const Input& input);

/// The places that `offset` and `limit` pick out of so many.
std::vector<std::size_t> page_in(const Input& input, std::size_t total);

/// Refuses an id that the index does not hold.
Summary track_with(TrackId id, App& app);

Json or_null(const std::string& text);
Json json_of(const Summary& summary);
Json json_of(const AlbumSummary& album);
Json json_of(Explanation explanation);
Json json_of(const std::vector<Guess>& guesses, const char* number_name);

/// Adds the track to a list with some more members, unless it has left the index.
void add_track(Json& list, TrackId id, App& app, const Json& more = Json::object());

/// Bytes that are not UTF-8 become U+FFFD.
std::string text_of(const Json& json);

}  // namespace earmark::app
