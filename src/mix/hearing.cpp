#include "mix/hearing.hpp"

#include <algorithm>
#include <bit>

#include "mix/bandwidth.hpp"

namespace earmark::mix {
namespace {

/// What a packed hearing begins with. Its moments, spectrum and envelope follow.
struct Header {
  float rate, channels, is_lossless, file_mark;
  float loudness, loudness_range, true_peak;
  float moments, cells, blocks;
};

constexpr int largest_exact_float = 1 << 24;

template <class Record>
using Floats = std::array<float, sizeof(Record) / sizeof(float)>;

template <class Record>
void append(const Record& record, std::vector<float>& numbers) {
  std::ranges::copy(std::bit_cast<Floats<Record>>(record), std::back_inserter(numbers));
}

/// Takes a record off the front.
template <class Record>
Record take(std::span<const float>& numbers) {
  Floats<Record> floats;
  std::ranges::copy(numbers.first(floats.size()), floats.begin());
  numbers = numbers.subspan(floats.size());
  return std::bit_cast<Record>(floats);
}

}  // namespace

Moment Hearing::whole() const {
  auto sum = sum_of(moments);
  if (sum.weighted > 0) sum.seconds = static_cast<float>(sum.weighted / power_of(loudness + playing_gain()));
  return sum;
}

int mark_of(const os::Stamp& stamp) {
  constexpr int prime = 16'777'213;  // the largest that a float holds exactly
  return static_cast<int>(static_cast<std::uint64_t>(stamp.modified) % prime);
}

const features::FeatureSet hearing_set{.name = "mix", .version = 2, .columns = 1};

std::vector<float> packed(const Hearing& hearing) {
  std::vector<float> numbers;
  append(Header{.rate = static_cast<float>(hearing.rate),
                .channels = static_cast<float>(hearing.channels),
                .is_lossless = static_cast<float>(hearing.is_lossless),
                .file_mark = static_cast<float>(hearing.file_mark),
                .loudness = hearing.loudness,
                .loudness_range = hearing.loudness_range,
                .true_peak = hearing.true_peak,
                .moments = static_cast<float>(hearing.moments.size()),
                .cells = static_cast<float>(hearing.spectrum.size()),
                .blocks = static_cast<float>(hearing.envelope.size())},
         numbers);
  for (const auto& moment : hearing.moments) append(moment, numbers);
  numbers.insert(numbers.end(), hearing.spectrum.begin(), hearing.spectrum.end());
  numbers.insert(numbers.end(), hearing.envelope.begin(), hearing.envelope.end());
  return numbers;
}

std::optional<Hearing> unpacked(std::span<const float> numbers) {
  if (numbers.size() < Floats<Header>().size()) return {};
  const auto header = take<Header>(numbers);
  for (const float count :
       {header.rate, header.channels, header.file_mark + 1, header.moments, header.cells, header.blocks}) {
    if (count < 1 || count > largest_exact_float) return {};
  }
  Hearing hearing{.rate = static_cast<int>(header.rate),
                  .channels = static_cast<int>(header.channels),
                  .is_lossless = header.is_lossless != 0,
                  .file_mark = static_cast<int>(header.file_mark),
                  .loudness = header.loudness,
                  .loudness_range = header.loudness_range,
                  .true_peak = header.true_peak};
  const auto moments = static_cast<std::size_t>(header.moments);
  const auto cells = static_cast<std::size_t>(header.cells);
  const auto blocks = static_cast<std::size_t>(header.blocks);
  if (numbers.size() != moments * Floats<Moment>().size() + cells + blocks) return {};

  for (std::size_t i = 0; i < moments; ++i) hearing.moments.push_back(take<Moment>(numbers));
  std::ranges::copy(numbers.first(cells), std::back_inserter(hearing.spectrum));
  std::ranges::copy(numbers.last(blocks), std::back_inserter(hearing.envelope));
  return hearing;
}

Mix measures_of(const Hearing& hearing) {
  const auto whole = hearing.whole();
  Mix mix{.rate = hearing.rate,
          .channels = hearing.channels,
          .loudness = hearing.loudness,
          .loudness_range = hearing.loudness_range,
          .true_peak = hearing.true_peak,
          .crest = whole.crest(),
          .clipped = sum_of(hearing.moments).clipped_percentage(),
          .correlation = whole.correlation(),
          .mono_loss = whole.mono_loss(),
          .bandwidth = bandwidth_of(hearing),
          .step = hearing.moments[0].seconds};
  for (std::size_t band = 0; band < band_count; ++band) {
    mix.balance[band] = whole.balance({band, band + 1});
    mix.width[band] = 100 * whole.side_share({band, band + 1});
  }
  for (const auto& moment : hearing.moments) {
    mix.course.push_back(std::max(moment.loudness() - hearing.playing_gain(), silent_loudness));
  }
  return mix;
}

}  // namespace earmark::mix
