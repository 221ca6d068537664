#include "cli/table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/path_text.hpp"
#include "cli/columns.hpp"
#include "earmark/ranking.hpp"
#include "earmark/text.hpp"
#include "earmark/word.hpp"

namespace earmark::cli {
namespace {

constexpr std::string_view gap = "  ";
constexpr std::size_t number_width = 7;
constexpr std::size_t brief_number_width = 5;
constexpr std::size_t widest_label = 16;
constexpr std::size_t words_around_label = std::string_view("unsure ( 41%)").size();
constexpr std::size_t words_around_number = std::string_view("unsure ()").size();
constexpr std::size_t room_for_second_label = 5;
constexpr std::size_t runner_up_width = 38;      // for an answer and a runner-up, if their names are short
constexpr std::size_t room_for_runners_up = 18;  // more than that, for three names
constexpr std::size_t narrowest_terminal = 40;
constexpr std::size_t narrowest_name = 18;
constexpr std::size_t roomy_name = 26;  // a name gets this much before any column gets its full words
constexpr std::size_t widest_name = 60;
constexpr float faintest_guess = 0.2f;  // a brief cell leaves out a guess below this

std::size_t header_width(const Model& model) {
  return std::min(width_of(printable(model.name())), widest_label);
}

/// Enough for the longest answer as an unsure guess.
std::size_t full_width(const Model& model) {
  if (shows_runners_up(model)) return runner_up_width;
  if (!model.gives_number()) return std::min(longest_label(model), widest_label) + words_around_label;
  const bool has_confidence = csv_header(model).size() > 1;
  return std::max(header_width(model), number_width + (has_confidence ? words_around_number : 0));
}

std::size_t brief_width(const Model& model) {
  if (model.gives_number()) return std::max(header_width(model), brief_number_width);
  constexpr std::size_t widest_brief_label = 13;
  return std::max(header_width(model), std::min(longest_label(model) + 1, widest_brief_label));
}

/// The best label or a round number, with a question mark if it is unsure.
std::string in_brief(const Prediction& prediction, const Model& model) {
  constexpr double least_without_digits = 10;
  if (!prediction.familiar) return "-";
  if (model.gives_number()) {
    if (!prediction.number) return "-";
    const int digits = std::abs(*prediction.number) < least_without_digits ? 2 : 0;
    return decimal(*prediction.number, digits) + (prediction.sure ? "" : "?");
  }
  if (!prediction.labels.empty()) return prediction.labels[0].label;
  return prediction.said || prediction.best.confidence < faintest_guess ? "-" : prediction.best.label + '?';
}

std::string with_message(std::string text, const Track& track) {
  return track.message.empty() ? text : text + "  (" + track.message + ")";
}

/// An entry of a cue sheet is listed under its file, as a file is under its folder.
std::string short_name(const Track& track) {
  if (track.number == 0) return std::string(name_in(track.path));
  return '#' + std::to_string(track.number) + ' ' + track.title;
}

}  // namespace

Table::Table(const std::vector<Model>& models, std::size_t width)
    : models_(models), width_(width == 0 ? 0 : std::max(width, narrowest_terminal)) {}

std::size_t Table::spare_width(std::size_t name_width) const {
  std::size_t needed = name_width;
  for (const auto& place : places_) needed += gap.size() + place.width;
  return width_ - std::min(width_, needed);
}

/// On a narrow terminal valence goes first, since the moods tell much the same. If a track still needs two
/// lines, the person's own genre shares a column with the built-in one.
void Table::make_room() {
  const auto place_of = [&](std::string_view name, bool gives_number) {
    return std::ranges::find_if(places_, [&](const Place& place) {
      return models_[place.model].name() == name && models_[place.model].gives_number() == gives_number;
    });
  };
  const auto valence = place_of("valence", true);
  if (spare_width(roomy_name) == 0 && valence != places_.end()) places_.erase(valence);

  const auto genre = place_of("genre", false);
  const auto yours = place_of(yours_name, false);
  if (spare_width(narrowest_name) > 0 || genre == places_.end() || yours == places_.end()) return;
  genre->yours = yours->model;
  places_.erase(yours);
}

/// The model whose answer the cell shows.
std::size_t Table::model_at(const Place& place, const Track& track) {
  if (!place.yours) return place.model;
  const auto& yours = track.predictions[*place.yours];
  const bool stands = yours && (yours->sure || !yours->labels.empty());
  return stands ? *place.yours : place.model;
}

/// Every column starts brief. From the left, they get their full words while there is room.
void Table::choose_columns() {
  places_.clear();
  for (const auto model : shown_) {
    places_.push_back({.model = model, .width = brief_width(models_[model]), .is_brief = true});
  }
  if (width_ > 0) make_room();
  for (auto& place : places_) {
    const auto width = std::max(place.width, full_width(models_[place.model]));
    if (width_ > 0 && width - place.width > spare_width(roomy_name)) break;
    place.width = width;
    place.is_brief = false;
  }
}

/// Of the width that is left, the columns of labels get up to a third, and names the rest.
void Table::lay_out(const std::vector<std::size_t>& models) {
  shown_ = models;
  choose_columns();
  const auto has_labels = [&](const Place& place) {
    return !place.is_brief && !models_[place.model].gives_number();
  };
  const std::size_t columns_of_labels = std::max<std::size_t>(std::ranges::count_if(places_, has_labels), 1);
  std::size_t extra = room_for_second_label;
  if (width_ > 0) extra = std::min(extra, spare_width(roomy_name) / 3 / columns_of_labels);
  for (auto& place : places_) {
    if (has_labels(place)) place.width += extra;
  }
  for (auto& place : places_) {
    if (place.is_brief || !shows_runners_up(models_[place.model])) continue;
    place.width +=
        width_ == 0 ? room_for_runners_up : std::min(room_for_runners_up, spare_width(roomy_name) / 2);
  }
  if (width_ == 0) return;

  name_width_ = std::min(narrowest_name + spare_width(narrowest_name), widest_name);
  std::size_t used = name_width_;
  for (auto& place : places_) {
    place.width = std::min(place.width, width_ - name_width_ - gap.size());
    place.starts_line = used + gap.size() + place.width > width_;
    used = (place.starts_line ? name_width_ : used) + gap.size() + place.width;
  }
}

std::string Table::cell(const Track& track, const Place& place) const {
  if (track.status != Status::ok || !track.music) {
    if (place.is_brief && &place != &places_.front()) return "";
    return track.status == Status::ok ? "not music" : std::string(name_of(track.status));
  }
  const auto shown = model_at(place, track);
  const auto& prediction = track.predictions[shown];
  if (!prediction) return "";
  const auto& model = models_[shown];
  if (place.is_brief) return in_brief(*prediction, model);
  if (shows_runners_up(model)) {
    auto top_three = in_words(*prediction, model, 3);
    if (width_of(top_three) <= place.width) return top_three;
  }
  const auto words = in_words(*prediction, model);
  return width_ == 0 || width_of(words) <= place.width ? words : in_words(*prediction, model, 1);
}

std::string Table::row(const std::string& name, const std::vector<std::string>& cells) const {
  std::string text;
  if (width_ == 0) {
    for (std::size_t i = 0; i < cells.size(); ++i)
      text.append(padded(printable(cells[i]), places_[i].width)).append(gap);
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
  const std::string group(track.number != 0 ? track.path : folder_of(track.path));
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
    for (const auto& place : places_) names.push_back(models_[place.model].name());
    text = row(width_ == 0 ? "path" : "  track", names);
  }
  std::vector<std::string> cells;
  for (const auto& place : places_) {
    cells.push_back(cell(track, place));
    has_question_mark_ |= place.is_brief && cells.back().ends_with('?');
  }
  if (width_ == 0) {
    const auto title = track.number != 0 && !track.title.empty() ? "  " + track.title : "";
    return text + row(with_message(name_of(track) + title, track), cells);
  }
  text += heading_for(track);
  text += row("  " + short_name(track), cells);
  return track.message.empty() ? text : text + wrapped(printable(track.message), width_, "    ");
}

}  // namespace earmark::cli
