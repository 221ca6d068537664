#include <fmt/format.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/playlist.hpp"
#include "playlist/pool.hpp"

namespace earmark {
namespace {

constexpr std::size_t usual_count = 25;
constexpr std::size_t usual_count_of_several = 100;
constexpr std::size_t fewest_of_several = 10;

}  // namespace

Playlists make_playlist(const PlaylistRequest& request, const Settings& settings) {
  Playlists result;
  playlist::Pool pool(request, settings, result);
  auto list = pool.draw(std::move(pool.gather({})[0]), usual_count);
  if (list.songs.empty()) {
    const auto* where = request.has_crate() ? "crate" : "library";
    std::string_view advice;
    if (request.uses_min_score()) advice = "; a minimum score also takes labels that are less sure";
    if (pool.unmeasured() > 0) advice = "; scan the music again, to find its tempo and key";
    throw Error(fmt::format("no track in the {} matches{}", where, advice));
  }
  if (pool.unmeasured() > 0)
    result.notes.emplace_back("Some tracks have no tempo or key yet; a scan finds them.");
  if (request.seconds == 0 && list.songs.size() < request.count) {
    result.notes.push_back(
        fmt::format("Only {} of the {} tracks asked for were found.", list.songs.size(), request.count));
  }
  result.lists.push_back(std::move(list));
  return result;
}

Playlists make_playlist_for_each_label(const PlaylistRequest& request, const Settings& settings) {
  if (request.has_crate()) throw Error("a crate makes one list, not one for each label");
  Playlists result;
  playlist::Pool pool(request, settings, result);
  const auto& models = pool.models();
  std::vector<collection::Label> labels;
  std::vector<std::string> names;
  for (std::size_t place = 0; place < models.size(); ++place) {
    const auto& model = models[place];
    const bool is_own = std::ranges::count(request.models, model.name(), &Model::name) > 0;
    const bool is_usual = model.name() == "genre" || model.name() == "mood";
    if (!is_usual && !is_own) continue;
    for (std::size_t i = 0; i < model.labels().size(); ++i) {
      const auto& name = labels.emplace_back(models, place, i).name();
      const bool stands_alone = is_usual && std::ranges::count(names, name) == 0;
      names.push_back(stands_alone ? name : model.name() + " - " + name);
    }
  }

  auto candidates = pool.gather(labels);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (pool.choose(candidates[i], {.count = fewest_of_several}).size() < fewest_of_several) continue;
    auto list = pool.draw(std::move(candidates[i]), usual_count_of_several);
    list.name = names[i];
    if (!list.songs.empty()) result.lists.push_back(std::move(list));
  }
  if (result.lists.empty()) {
    result.notes.push_back(fmt::format("No genre or mood has {} tracks yet.", fewest_of_several));
  }
  return result;
}

}  // namespace earmark
