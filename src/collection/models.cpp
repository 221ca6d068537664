#include "collection/models.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "earmark/error.hpp"
#include "earmark/scan.hpp"
#include "features/joined.hpp"

namespace earmark {
namespace {

using features::Medium;

struct BuiltIn {
  std::string_view name;  ///< of its file in models/
  Medium medium;
};

/// Every verb, Python and the cluster give the answers of these.
// clang-format off
constexpr BuiltIn built_ins[] = {
    {"genre", Medium::audio},
    {"mood", Medium::audio},
    {"style", Medium::audio},
    {"energy", Medium::audio},
    {"valence", Medium::audio},
    {"tempo", Medium::audio},
    {"key", Medium::audio},
    {"composer", Medium::midi},
    {"era", Medium::midi},
};
// clang-format on

/// Keys that every track has in the output.
constexpr std::string_view reserved_names[] = {"path", "status", "message", "seconds"};

}  // namespace

std::vector<Model> collection::models_for(std::span<const Medium> media,
                                          const std::vector<Model>& own_models) {
  std::vector<Model> models;
  for (const auto& [name, medium] : built_ins) {
    const bool is_replaced = std::ranges::count(own_models, name, &Model::name) > 0;
    if (!is_replaced && std::ranges::count(media, medium) > 0) models.push_back(Model::built_in(name));
  }
  for (const auto& model : own_models) {
    const auto& name = model.name();
    if (std::ranges::count(own_models, name, &Model::name) > 1) {
      throw Error(fmt::format("two models are named \"{}\"; rename one's file", name));
    }
    if (std::ranges::count(reserved_names, name) > 0) {
      throw Error(fmt::format("the name \"{}\" is already in the output; rename that model's file", name));
    }
    models.push_back(model);
  }
  return models;
}

std::size_t collection::place_of_model(std::span<const Model> models, std::string_view name) {
  const auto found = std::ranges::find(models, name, &Model::name);
  if (found != models.end()) return found - models.begin();
  std::vector<std::string> names;
  for (const auto& model : models) names.push_back(model.name());
  throw Error(fmt::format("no model is named \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

std::vector<Model> audio_models(const std::vector<Model>& own_models) {
  for (const auto& model : own_models) {
    if (features::Joined(model.features()).medium() != Medium::audio) {
      throw Error(fmt::format("the model \"{}\" is for MIDI, not audio", model.name()));
    }
  }
  constexpr Medium media[] = {Medium::audio};
  return collection::models_for(media, own_models);
}

std::vector<Model> all_models(const std::vector<Model>& own_models) {
  constexpr Medium media[] = {Medium::audio, Medium::midi};
  return collection::models_for(media, own_models);
}

}  // namespace earmark
