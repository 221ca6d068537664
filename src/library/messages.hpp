#pragma once

#include <optional>
#include <string>
#include <vector>

#include "features/analysis.hpp"
#include "library/file.hpp"
#include "os/process.hpp"
#include "os/stopwatch.hpp"

/// What passes between a scan and its workers. For a file that is new or has changed, the scan first asks
/// what it holds. It then asks for the analyses that the library lacks, a track at a time.
namespace earmark::library {

inline constexpr int playing_rate = 44100;              ///< Hz
inline constexpr std::size_t largest_cover = 16 << 20;  ///< bytes

struct Request {
  enum class Purpose : std::uint8_t {
    scan,
    play,
    cover,
    rest  ///< be ready to play, with no file open
  };

  Purpose purpose = Purpose::scan;
  std::string path;
  os::Stamp stamp;  ///< as the scan found it
  features::Medium medium = features::Medium::audio;

  bool describe = false;  ///< say what the file holds
  Division division;      ///< by a sheet beside the file, if it has a `sheet`

  /// With `describe`, the analyses come only if the file is one track and they succeed.
  std::vector<std::string> feature_sets;
  std::int64_t recording = 0;  ///< that the file was found to hold
  double start = 0;            ///< of the track, in seconds
  double end = 0;              ///< 0 for all of the file
  bool whole = false;

  std::int64_t first_frame = 0;  ///< to play, from the start of the file
  std::uint64_t frames = 0;
};

/// What a file holds.
struct Contents {
  std::int64_t recording = 0;
  std::string artist, title, album, genre, bpm, key;
  Division division;  ///< the sheet that counts, held against the file's length; every entry has its end
};

struct Reply {
  enum class Kind : std::uint8_t {
    still_working,
    done,
    bad_file,
    bad_luck  ///< the machine failed, or the file changed meanwhile: nothing of this is to be stored
  };

  Kind kind = Kind::still_working;
  std::string failure;  ///< if there is no result
  Contents contents;
  std::vector<features::Analysis> analyses;  ///< one for each feature set
  std::string bytes;                         ///< of the frames to play, or of the cover
  os::TimeSpent time;
};

/// False if the other side has gone.
template <class Message>
bool send(os::Channel channel, Message message);

/// Nothing if the other side has gone.
template <class Message>
std::optional<Message> receive(os::Channel channel);

}  // namespace earmark::library
