#include "features/musicnn.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "features/listener.hpp"

namespace earmark::features {
namespace {

constexpr int most_excerpts = 10;

Analysis hear(audio::Sound& sound, bool whole) {
  if (!whole) {
    const auto samples = static_cast<std::int64_t>(sound.seconds() * net::sample_rate);
    const auto count = std::min<std::int64_t>(samples / net::patch_samples, most_excerpts);
    Listener excerpts(sound);
    for (int i = 0; i < count; ++i)
      excerpts.hear(samples * (2 * i + 1) / (2 * count) - net::patch_samples / 2);
    if (2 * excerpts.sounding() > count) return excerpts.result();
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

const FeatureSet musicnn{"musicnn", 1, musicnn_columns, column_name, hear, true};

}  // namespace earmark::features
