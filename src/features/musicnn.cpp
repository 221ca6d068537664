#include "features/musicnn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/listener.hpp"

namespace earmark::features {
namespace {

constexpr int most_excerpts = 10;
constexpr int slack = 1200;  // samples; a length from timestamps may count the padding of the last packet

/// The first samples of excerpts that are spread evenly. Those of a short clip overlap.
std::vector<std::int64_t> excerpt_starts(std::int64_t samples) {
  const auto room = samples - net::patch_samples - slack;  // the latest possible start
  if (room <= 0) return {};
  const auto count = std::min<std::int64_t>(2 * room / net::patch_samples + 2, most_excerpts);
  // From the first start to the last. In a long track, each excerpt is at the middle of its tenth.
  const auto span = std::min(room, samples - samples / most_excerpts);
  std::vector<std::int64_t> starts(count);
  for (int i = 0; i < count; ++i) starts[i] = (room - span) / 2 + span * i / (count - 1);
  return starts;
}

Analysis hear(audio::Sound& sound, bool whole) {
  if (!whole) {
    const auto starts = excerpt_starts(std::llround(sound.seconds() * net::sample_rate));
    Listener excerpts(sound);
    for (const auto start : starts) excerpts.hear(start);
    if (2 * excerpts.sounding() > std::ssize(starts)) return excerpts.result();
  }
  // A track that is mostly silence is heard whole too, since excerpts may have missed its sound.
  Listener all(sound);
  for (std::int64_t start = 0; all.hear(start);) start += net::patch_samples;
  return all.result();
}

std::string column_name(int column) {
  if (column < first_unit_column)
    return fmt::format("channel{}_{}", column / 2, column % 2 == 0 ? "max" : "mean");
  if (column < first_tag_column) return fmt::format("unit{}", column - first_unit_column);
  if (column >= first_texture_column) return texture::column_name(column - first_texture_column);
  auto name = fmt::format("tag_{}", net::tag_names[column - first_tag_column]);
  std::ranges::replace(name, ' ', '_');
  return name;
}

}  // namespace

const FeatureSet musicnn{.name = "musicnn",
                         .version = 1,
                         .columns = musicnn_columns,
                         .column_name = column_name,
                         .extract = hear,
                         .has_whole = true};

}  // namespace earmark::features
