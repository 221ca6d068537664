#include "report/explanation_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "earmark/text.hpp"

namespace earmark {
namespace {

using report::Json;
using report::rounded;

Json json_of(float number) { return rounded(number); }

Json json_of(const Usual& usual) { return {rounded(usual.low), rounded(usual.middle), rounded(usual.high)}; }

Json json_of(const Finding& finding) {
  return {{"measure", finding.measure},
          {"value", rounded(finding.value)},
          {"reference", rounded(finding.reference)},
          {"unit", finding.unit},
          {"advice", finding.advice},
          {"start", rounded(finding.start)},
          {"end", rounded(finding.end)},
          {"low", rounded(finding.low)},
          {"high", rounded(finding.high)}};
}

Json json_of(const Trait& trait) {
  return {{"feature", trait.feature},
          {"name", trait.name},
          {"unit", trait.unit},
          {"digits", trait.digits},
          {"value", rounded(trait.value)},
          {"usual", {rounded(trait.usual[0]), rounded(trait.usual[1]), rounded(trait.usual[2])}},
          {"rank", rounded(trait.rank)},
          {"difference", trait.difference}};
}

Json tempo_of(const Mix& mix) { return mix.tempo ? Json(rounded(*mix.tempo)) : Json(); }

Json key_of(const Mix& mix) { return mix.key ? Json(mix.key->name()) : Json(); }

Json json_of(const Reference::Member& member) {
  const auto& track = member.track;
  return {{"name", printable(display_name(track))},
          {"id", track.id},
          {"track", track.number},
          {"start", rounded(track.start)},
          {"seconds", rounded(track.seconds)},
          {"loudness", rounded(member.mix.loudness)},
          {"gain", rounded(member.gain)},
          {"tempo", tempo_of(member.mix)},
          {"key", key_of(member.mix)}};
}

Json list_of(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(json_of(item));
  return list;
}

/// What a Mix and a Reference both have.
Json measures_of(const auto& measured) {
  return {{"loudness", json_of(measured.loudness)},
          {"loudness_range", json_of(measured.loudness_range)},
          {"true_peak", json_of(measured.true_peak)},
          {"crest", json_of(measured.crest)},
          {"correlation", json_of(measured.correlation)},
          {"mono_loss", json_of(measured.mono_loss)},
          {"bandwidth", json_of(measured.bandwidth)},
          {"balance", list_of(measured.balance)},
          {"width", list_of(measured.width)}};
}

Json mix_json(const Mix& mix) {
  Json data = {{"rate", mix.rate}, {"channels", mix.channels}, {"clipped", rounded(mix.clipped)}};
  data.update(measures_of(mix));
  data.update({{"step", rounded(mix.step)},
               {"course", list_of(mix.course)},
               {"tempo", tempo_of(mix)},
               {"key", key_of(mix)}});
  return data;
}

/// Without its tracks.
Json reference_json(const Reference& reference) {
  constexpr const char* kinds[] = {"file", "folder", "label"};
  Json data = {{"kind", kinds[static_cast<int>(reference.kind)]},
               {"is_version", reference.is_version},
               {"delay", rounded(reference.delay)},
               {"candidates", reference.candidates}};
  data.update(measures_of(reference));
  return data;
}

/// Each model's part, as in a scan's line.
Json answers_of(const std::vector<Prediction>& predictions, const std::vector<Model>& models) {
  Json answers = Json::object();
  for (std::size_t i = 0; i < models.size(); ++i) {
    auto& answer = answers[printable(models[i].name())] = Json::parse(to_json(predictions[i], models[i]));
    answer["familiar"] = predictions[i].familiar;
  }
  return answers;
}

/// All but the paths, `like` and the reference.
Json own_json(const Explanation& e) {
  Json data = {{"seconds", rounded(e.seconds)}, {"models", answers_of(e.predictions, e.models)}};
  if (!e.message.empty()) data["message"] = printable(e.message);
  data["stretches"] = Json::array();
  for (const auto& stretch : e.stretches) {
    data["stretches"].push_back({{"start", rounded(stretch.start)},
                                 {"end", rounded(stretch.end)},
                                 {"is_music", stretch.is_music},
                                 {"models", answers_of(stretch.predictions, e.models)}});
  }
  if (!e.traits.empty()) data.update({{"peers", e.peers}, {"traits", list_of(e.traits)}});
  data.update({{"band_edges", list_of(band_edges)}, {"mix", mix_json(e.mix)}, {"faults", list_of(e.faults)}});
  if (e.reference) data["findings"] = list_of(e.findings);
  return data;
}

/// An object's members without its braces, for joining to some that are already text.
std::string members_of(const Json& object) {
  const auto text = object.dump();
  return text.substr(1, text.size() - 2);
}

}  // namespace

Json report::data_of(const Explanation& explanation) {
  auto data = own_json(explanation);
  const auto& like = explanation.like;
  if (!like.empty()) {
    const auto path = std::filesystem::path(like).lexically_normal();
    const auto name = (path.has_filename() ? path : path.parent_path()).filename().string();
    data["like"] = printable(explanation.traits.empty() ? name : like);
  }
  if (const auto& reference = explanation.reference) {
    data["reference"] = reference_json(*reference);
    data["reference"]["tracks"] = list_of(reference->members);
  }
  return data;
}

// Paths go in as text, since nlohmann-json cannot spell bytes that are not UTF-8.
std::string to_json(const Explanation& explanation) {
  auto text =
      fmt::format(R"({{"path":{},{})", json_string(explanation.path), members_of(own_json(explanation)));
  if (!explanation.like.empty()) text += R"(,"like":)" + json_string(explanation.like);
  if (const auto& reference = explanation.reference) {
    std::vector<std::string> tracks;
    for (const auto& member : reference->members) {
      tracks.push_back(
          fmt::format(R"({{"path":{},{}}})", json_string(member.track.path), members_of(json_of(member))));
    }
    text += fmt::format(R"(,"reference":{{{},"tracks":[{}]}})", members_of(reference_json(*reference)),
                        fmt::join(tracks, ","));
  }
  return text + '}';
}

}  // namespace earmark
