#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tagfile/layout.hpp"

/// Where each container keeps its audio, for recording_of. Stored fingerprints depend on every choice here.
namespace earmark::tagfile {

/// How many samples it takes to tell two recordings apart.
enum class Coding {
  compressed,    ///< an edit changes the length, or the bytes far around it
  uncompressed,  ///< an edit changes nothing else; also for codings that are not known
  notes,         ///< MIDI, in which each byte counts
};

/// The bytes that no change of tags alters.
struct AudioBytes {
  Coding coding = Coding::compressed;
  std::string parameters;     ///< what a header says of how to play them, such as the sample rate
  std::vector<Range> ranges;  ///< to be read as one stream, however the container cuts it up
};

/// The file less the ID3, APE and Lyrics3 tags before and behind it.
Range without_tags(const Source& file);

/// The audio in `content`, by its container. Throws if that is damaged.
AudioBytes audio_bytes(const Source& file, Range content);
AudioBytes mp4_audio_bytes(const Source& file, Range content);

/// Ogg has no fixed ranges, since a retag may cut the audio into other pages.
struct OggSamples {
  Offset length = 0;  ///< of the audio's packets with their lacing
  std::vector<std::string> segments;
};

/// Where the pages of headers end.
Offset ogg_audio_start(const Source& file, Range content);

/// Evenly spaced segments of the audio. Nothing unless the file is one sound stream of pages.
std::optional<OggSamples> ogg_samples(const Source& file, Range content, int count);

/// The bodies of all audio pages, in every link of a chain. It reads the header of each page.
AudioBytes ogg_audio_bytes(const Source& file, Range content);

}  // namespace earmark::tagfile
