#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "earmark/key.hpp"
#include "earmark/track.hpp"

#pragma GCC visibility push(default)

/// What a producer wants to know of a track: how it meters, what is wrong with it, and how it differs from a
/// reference.
namespace earmark {

/// In Hz. The bands of the balance and the width lie between these.
inline constexpr std::array<float, 10> band_edges = {20, 60, 120, 250, 500, 1000, 2000, 4000, 8000, 20000};
inline constexpr std::size_t band_count = band_edges.size() - 1;

template <class Value>
using ByBand = std::array<Value, band_count>;

/// The measures of all of a track as it is: in stereo, at its own level and bandwidth.
struct Mix {
  int rate = 0;      ///< Hz
  int channels = 0;  ///< of the file

  float loudness = 0;        ///< integrated, in LUFS, as ITU-R BS.1770 defines it
  float loudness_range = 0;  ///< in LU, as EBU Tech 3342 defines it
  float true_peak = 0;       ///< in dBTP
  float crest = 0;           ///< the peak of each second over its RMS level, in dB; loud ones count most
  float clipped = 0;         ///< the percentage of samples that lie in flattened peaks

  float correlation = 1;  ///< of left and right, from -1 to 1
  float mono_loss = 0;    ///< in dB: 0 for mono, and 3 for sides that have nothing in common
  float bandwidth = 0;    ///< in Hz: where the spectrum is cut off, or else half of the rate

  ByBand<float> balance = {};  ///< each band's level, in dB from the track's loudness
  ByBand<float> width = {};    ///< the percentage of each band's power that is in the side signal, L - R

  double step = 0;             ///< in seconds
  std::vector<float> course;   ///< the loudness of each step of the track, in LUFS; -70 for silence
  std::optional<float> tempo;  ///< in beats a minute
  std::optional<Key> key;
};

/// Something that is wrong, or that differs from the reference.
struct Finding {
  std::string measure;  ///< loudness, clipping, peak, dynamics, balance, bandwidth, width, phase or pan
  float value = 0;
  float reference = 0;  ///< the reference's middle value or, for a fault, the limit
  std::string unit;     ///< of those two
  std::string advice;   ///< what differs, by how much and where, and then what to try

  double start = 0, end = 0;  ///< where it is plainest, in seconds; all of the track if it is everywhere
  float low = 0, high = 0;    ///< the frequencies that it is about, in Hz; both are 0 for all
};

/// The usual values of a measure among the reference's tracks. For one track the three are the same.
struct Usual {
  float low = 0, middle = 0, high = 0;  ///< the 10th, 50th and 90th percentiles
};

/// What a track is compared with.
struct Reference {
  enum class Kind : std::uint8_t { file, folder, label };

  struct Member {
    Track track;  ///< with its real path, and its place in that file
    Mix mix;

    /// In dB: it makes this play as loud as the track. A file of one channel plays 3 dB above its loudness.
    float gain = 0;
  };

  Kind kind = Kind::file;
  std::vector<Member> members;        ///< those that were heard, the most typical first
  std::size_t candidates = 0;         ///< how many tracks those are a sample of
  std::vector<std::string> failures;  ///< "path: cause" for each track that could not be heard

  /// Whether it is another version of the same track, so that the two were compared moment by moment.
  bool is_version = false;
  double delay = 0;  ///< in seconds: how much later the same music comes in that version

  Usual loudness, loudness_range, true_peak, crest, correlation, mono_loss, bandwidth;
  ByBand<Usual> balance = {}, width = {};
};

}  // namespace earmark

#pragma GCC visibility pop
