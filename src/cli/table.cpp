#include "cli/table.hpp"

#include <algorithm>
#include <numeric>

#include "cli/columns.hpp"
#include "earmark/text.hpp"

namespace earmark::cli {
namespace {

constexpr std::string_view gap = "  ";
constexpr std::size_t number_width = 7;
constexpr std::size_t widest_label = 16;
constexpr std::size_t words_around_label = std::string_view("unsure ( 41%)").size();
constexpr std::size_t narrowest_terminal = 40;
constexpr std::size_t narrowest_name = 18;
constexpr std::size_t widest_name = 60;

/// Enough for the longest label as an unsure guess.
std::size_t least_width(const Model& model) {
  if (model.gives_number()) return std::clamp(width_of(printable(model.name())), number_width, widest_label);
  return std::min(longest_label(model), widest_label) + words_around_label;
}

std::string with_message(std::string text, const Track& track) {
  return track.message.empty() ? text : text + "  (" + track.message + ")";
}

/// An entry of a cue sheet is listed under its file, as a file is under its folder.
std::string short_name(const Track& track) {
  if (track.number == 0) return track.path.substr(track.path.rfind('/') + 1);
  return '#' + std::to_string(track.number) + ' ' + track.title;
}

}  // namespace

Table::Table(const std::vector<Model>& models, std::size_t width)
    : models_(models), width_(width == 0 ? 0 : std::max(width, narrowest_terminal)) {}

/// Each column gets the least that it needs. Of what is left, names get half and the columns of labels the
/// rest.
void Table::lay_out(const std::vector<std::size_t>& models) {
  shown_ = models;
  places_.clear();
  std::size_t needed = 0;
  for (const auto model : models) {
    places_.push_back({.model = model, .width = least_width(models_[model])});
    needed += places_.back().width + gap.size();
  }
  const auto has_labels = [&](const Place& place) { return !models_[place.model].gives_number(); };
  const std::size_t columns_of_labels = std::ranges::count_if(places_, has_labels);
  constexpr std::size_t room_for_second_label = 5;
  std::size_t extra = room_for_second_label;
  if (width_ > 0) {
    const auto spare = width_ - std::min(width_, narrowest_name + needed);
    extra = std::min(extra, spare / 3 / std::max<std::size_t>(columns_of_labels, 1));
    name_width_ = std::min(narrowest_name + spare - extra * columns_of_labels, widest_name);
  }

  std::size_t used = name_width_;
  for (auto& place : places_) {
    if (has_labels(place)) place.width += extra;
    if (width_ == 0) continue;
    place.width = std::min(place.width, width_ - name_width_ - gap.size());
    place.starts_line = used + gap.size() + place.width > width_;
    used = (place.starts_line ? name_width_ : used) + gap.size() + place.width;
  }
}

std::string Table::cell(const Track& track, const Place& place) const {
  if (track.status != Status::ok) return std::string(name_of(track.status));
  if (!track.music) return "not music";
  const auto& prediction = track.predictions[place.model];
  if (!prediction) return "";
  const auto& model = models_[place.model];
  const auto words = in_words(*prediction, model);
  return width_ == 0 || width_of(words) <= place.width ? words : in_words(*prediction, model, 1);
}

std::string Table::row(const std::string& name, const std::vector<std::string>& cells) const {
  std::string text;
  if (width_ == 0) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      text.append(padded(printable(cells[i]), places_[i].width)) += gap;
    return text + printable(name) + '\n';
  }
  const auto end_line = [&] {
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  };
  text = padded(shortened(printable(name), name_width_), name_width_);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (places_[i].starts_line) {
      end_line();
      text.append(name_width_, ' ');
    }
    text.append(gap).append(padded(shortened(printable(cells[i]), places_[i].width), places_[i].width));
  }
  end_line();
  return text;
}

std::string Table::heading_for(const Track& track) {
  const auto group = track.number != 0 ? track.path : track.path.substr(0, track.path.rfind('/') + 1);
  if (group == group_) return "";
  const bool is_first = !group_;
  group_ = group;
  if (group.empty()) return is_first ? "" : "\n./\n";
  return '\n' + wrapped(printable(group), width_, "");
}

std::string Table::lines(const Track& track) {
  std::vector<std::size_t> answered;
  for (std::size_t i = 0; i < models_.size(); ++i) {
    if (track.predictions[i]) answered.push_back(i);
  }
  if (answered.empty() && shown_.empty()) {
    answered.resize(models_.size());
    std::iota(answered.begin(), answered.end(), 0);
  }

  std::string text;
  if (!answered.empty() && answered != shown_) {
    lay_out(answered);
    std::vector<std::string> names;
    for (const auto model : shown_) names.push_back(models_[model].name());
    text = row(width_ == 0 ? "path" : "  track", names);
  }
  std::vector<std::string> cells;
  for (const auto& place : places_) cells.push_back(cell(track, place));
  if (width_ == 0) {
    const auto title = track.number != 0 && !track.title.empty() ? "  " + track.title : "";
    return text + row(with_message(name_of(track) + title, track), cells);
  }
  text += heading_for(track);
  text += row("  " + short_name(track), cells);
  return track.message.empty() ? text : text + wrapped(printable(track.message), width_, "    ");
}

}  // namespace earmark::cli
