#include "earmark/track.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "earmark/similar.hpp"
#include "earmark/text.hpp"
#include "library/kinds.hpp"

namespace earmark {
namespace {

/// A line of JSON. A model that has the name of one of a track's keys takes that key's place.
class Line {
 public:
  explicit Line(const std::vector<Model>& models) : models_(models) {}

  void add(std::string_view key, std::string_view json) {
    if (std::ranges::count(models_, key, &Model::name) == 0) append(key, json);
  }

  void add_names(const Track& track) {
    add("artist", json_string(track.artist));
    add("title", json_string(track.title));
  }

  void add_track(const Track& track) {
    add("path", json_string(track.path));
    add("status", json_string(name_of(track.status)));
    add("seconds", decimal(track.seconds, 2));
    if (!track.message.empty()) add("message", json_string(track.message));
    if (track.number != 0) {
      add("track", std::to_string(track.number));
      add("start", decimal(track.start, 3));
      add_names(track);
    }
    if (!track.music) add("music", "false");
    for (std::size_t i = 0; i < std::min(models_.size(), track.predictions.size()); ++i) {
      const auto& prediction = track.predictions[i];
      if (prediction) append(models_[i].name(), to_json(*prediction, models_[i]));
    }
  }

  std::string finish() { return std::move(text_ += '}'); }

 private:
  void append(std::string_view key, std::string_view json) {
    text_.append(text_.empty() ? "{" : ", ").append(json_string(key)).append(": ").append(json);
  }

  const std::vector<Model>& models_;
  std::string text_;
};

}  // namespace

std::string name_of(const Track& track) {
  return track.number == 0 ? track.path : fmt::format("{}#{}", track.path, track.number);
}

std::string display_name(const Track& track) {
  auto title = track.title;
  if (trimmed(title).empty()) {
    title = std::filesystem::path(track.path).stem();
    if (track.number != 0) title += fmt::format(" #{}", track.number);
  }
  return trimmed(track.artist).empty() ? title : track.artist + " - " + title;
}

std::string cause_of(const Track& track) {
  if (track.status == Status::silent) return "it is silent";
  if (track.status != Status::too_short || !track.message.empty()) return track.message;
  const bool is_midi = library::medium_of(track.path) == features::Medium::midi;
  return is_midi ? "it has too few notes" : "it is shorter than 3 seconds";
}

std::string to_json(const Track& track, const std::vector<Model>& models) {
  Line line(models);
  line.add_track(track);
  return line.finish();
}

std::string to_json(const Neighbour& neighbour, const std::vector<Model>& models) {
  Line line(models);
  line.add_track(neighbour.song);
  line.add("distance", decimal(neighbour.distance, 5));
  line.add("like", json_string(neighbour.like));
  if (neighbour.song.number == 0) line.add_names(neighbour.song);
  return line.finish();
}

}  // namespace earmark
