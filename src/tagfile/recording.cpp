#include "tagfile/recording.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bitset>
#include <memory>
#include <new>

#include "os/reading.hpp"
#include "tagfile/recording_bytes.hpp"

/// The fingerprint is a hash of the audio's length, its parameters and evenly spaced samples of its bytes.
/// Where the samples say too little, as in a recording that is mostly silence, it is a hash of all the audio.
namespace earmark::tagfile {
namespace {

struct Sampling {
  int count;
  Offset length;  ///< in bytes
};

constexpr Sampling compressed_sampling{.count = 32, .length = 256};
constexpr Sampling uncompressed_sampling{.count = 128, .length = 128};
/// Fewer, as each takes a search for a page. Ogg's codecs vary their bit rate, so the length says much.
constexpr int ogg_sample_count = 8;

/// Audio up to this many bytes is quicker to read whole than to sample.
constexpr Offset short_audio = 32 << 10;
constexpr Offset read_length = 256 << 10;

class Hash {
 public:
  Hash() {
    if (!state_) throw std::bad_alloc();
    XXH3_64bits_reset(state_.get());
  }

  void add(std::string_view bytes) { XXH3_64bits_update(state_.get(), bytes.data(), bytes.size()); }
  void add(Offset number) { add(little_endian_bytes(number, 8)); }

  RecordingId id() const {
    const auto id = static_cast<RecordingId>(XXH3_64bits_digest(state_.get()));
    return id == 0 ? 1 : id;
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(), &XXH3_freeState};
};

/// Whether half or more of the samples are blank. Silence and steady tones repeat themselves in every codec,
/// so a sample is blank unless most of its runs of four bytes are new.
bool mostly_blank(const std::vector<std::string>& samples) {
  constexpr int slot_bits = 17;                       // eight slots for each byte that is sampled
  constexpr std::uint32_t golden_ratio = 0x9e3779b1;  // Fibonacci hashing
  std::bitset<1 << slot_bits> seen;
  std::size_t blank = 0;
  for (const auto& sample : samples) {
    std::uint32_t run = 0;
    std::size_t fresh = 0;
    for (const unsigned char byte : sample) {
      run = run << 8 | byte;
      auto slot = seen[run * golden_ratio >> (32 - slot_bits)];
      fresh += !slot;
      slot = true;
    }
    if (2 * fresh <= sample.size()) ++blank;
  }
  return 2 * blank >= samples.size();
}

/// The ranges of each sample, from the very start of the audio to its very end.
std::vector<std::vector<Range>> places_of_samples(const AudioBytes& audio, Offset length) {
  const auto sampling = audio.coding == Coding::compressed ? compressed_sampling : uncompressed_sampling;
  std::vector<std::vector<Range>> places(sampling.count);
  auto range = audio.ranges.begin();
  Offset passed = 0;  // the audio before `range`
  for (int i = 0; i < sampling.count; ++i) {
    const auto start = (length - sampling.length) * i / (sampling.count - 1);
    for (Offset taken = 0; taken < sampling.length;) {
      const auto within = start + taken - passed;
      if (within < range->length) {
        const auto count = std::min(sampling.length - taken, range->length - within);
        places[i].push_back({range->at + within, count});
        taken += count;
      } else {
        passed += range->length;
        ++range;
      }
    }
  }
  return places;
}

std::vector<std::string> samples_of(const Source& file, const AudioBytes& audio, Offset length) {
  const auto places = places_of_samples(audio, length);
  for (const auto& ranges : places) {
    os::prefetch(file.descriptor(), {.begin = ranges[0].at, .end = ranges[0].end()});
  }
  std::vector<std::string> samples;
  for (const auto& ranges : places) {
    auto& sample = samples.emplace_back();
    for (const auto& range : ranges) sample += file.read(range.at, range.length);
  }
  return samples;
}

RecordingId id_of_samples(std::string_view parameters, Offset length,
                          const std::vector<std::string>& samples) {
  Hash hash;
  hash.add(parameters);
  hash.add(length);
  for (const auto& sample : samples) hash.add(sample);
  return hash.id();
}

RecordingId id_of_all(const Source& file, const AudioBytes& audio) {
  Hash hash;
  hash.add(audio.parameters);
  for (const auto& range : audio.ranges) {
    for (auto at = range.at; at < range.end(); at += read_length) {
      hash.add(file.read(at, std::min(read_length, range.end() - at)));
    }
  }
  return hash.id();
}

/// Throws unless there is some audio, and the file can hold it.
Offset checked_length(const Source& file, const AudioBytes& audio) {
  Offset length = 0;
  for (const auto& range : audio.ranges) {
    if (range.length < 0 || range.length > file.size() - length) throw_damaged();
    length += range.length;
  }
  if (length == 0) throw_damaged();
  return length;
}

RecordingId id_of(const Source& file, const AudioBytes& audio) {
  const auto length = checked_length(file, audio);
  if (length > short_audio && audio.coding != Coding::notes) {
    const auto samples = samples_of(file, audio, length);
    if (!mostly_blank(samples)) return id_of_samples(audio.parameters, length, samples);
  }
  return id_of_all(file, audio);
}

RecordingId id_of_ogg(const Source& file, Range content) {
  const auto samples = ogg_samples(file, content, ogg_sample_count);
  if (samples && !mostly_blank(samples->segments))
    return id_of_samples("", samples->length, samples->segments);
  const auto audio = ogg_audio_bytes(file, content);
  checked_length(file, audio);
  return id_of_all(file, audio);
}

RecordingId id_of_content(const Source& file, Range content) {
  if (content.length == 0) return Hash().id();
  try {
    if (file.peek(content.at, 4) == "OggS") return id_of_ogg(file, content);
    return id_of(file, audio_bytes(file, content));
  } catch (const SystemError&) {
    throw;
  } catch (const Error&) {  // a damaged container
    return id_of(file, {.coding = Coding::uncompressed, .ranges = {content}});
  }
}

}  // namespace

RecordingId recording_of(const Source& file) {
  try {
    return id_of_content(file, without_tags(file));
  } catch (const Error& error) {  // only reading is left to fail, as when the file shrinks meanwhile
    throw SystemError(error.what());
  }
}

}  // namespace earmark::tagfile
