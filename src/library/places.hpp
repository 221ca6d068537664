#pragma once

#include <span>
#include <unordered_set>

#include "base/database.hpp"
#include "library/analysed.hpp"
#include "library/walk.hpp"

namespace earmark::library {

/// Whether a job puts its files among the library's tracks, or only keeps their analyses for a while.
enum class Listing : std::uint8_t { listed, passing };

/// A file that is new or has changed, with what was found in it.
struct Arrival {
  std::string real_path;
  os::Stamp stamp;
  std::int64_t sheet_digest = 0;  ///< of the division by a sheet beside it, or 0
  bool is_shared = true;          ///< false if its analyses are its own: a bad header's error is no copy's
  std::optional<std::int64_t> released_fingerprint;  ///< in place of a recording, if it is from format 1
  bool has_all_tags = true;                          ///< false if its tempo and key tags are yet to be read
};

/// From five columns, in the order of the members.
os::Stamp stamp_in(const Database::Rows& row, int first_column);

std::int64_t digest_of(const Division* division);

/// The fingerprint of a track's own audio: its file's, or for an entry of a cue sheet one of that stretch.
std::int64_t fingerprint_of(const Analysed& analysed);

/// Keeps track of where each recording lies, as files come, move and go. Call it within a transaction.
class Places {
 public:
  explicit Places(Database& database) : database_(database) {}

  /// Makes these the tracks at the file's path, and gives them their ids. A track that has moved here keeps
  /// its id, and stays listed if it was.
  void put(const Arrival& file, std::span<Analysed> tracks, Listing listing);

  /// The files that have left the walked folders. Those on a drive that is unplugged have not, unless the
  /// walk found their recordings. It needs no transaction.
  std::vector<std::string> missing_after(const Walk& walk);

  /// Takes the tracks at a path out of the library. Their analyses wait, in case the file turns up again.
  void set_aside(std::string_view real_path);

  /// The same for a file, or for all below a folder. Gives the number of tracks that were listed.
  std::size_t set_aside_below(const std::string& real_path);

  /// Unlists the entries of the cue sheet at this path, or the one that it names as `Album.flac#3`. Gives
  /// their number.
  std::size_t unlist_entries(const std::string& real_name);

  /// These are about what has been unlisted for 180 days. The first needs no transaction.
  bool has_expired();
  void expire();

 private:
  using Paths = std::unordered_set<std::string_view>;

  struct Former {
    TrackId id = 0;
    std::string path;
    os::Stamp stamp;
    bool is_listed = false;
  };

  std::int64_t recording_row(std::int64_t fingerprint);
  std::optional<Former> former_place(std::int64_t recording, int number, const Arrival& file);
  void add_missing_below(const std::string& folder, bool is_marked, const Paths& present,
                         std::vector<std::string>& missing);
  void add_missing_originals(const std::string& folder, const Paths& present,
                             std::vector<std::string>& missing);
  bool has_copy(std::int64_t recording, const Paths& present);
  void note_remount(std::int64_t old_device, const Arrival& file);
  void write(TrackId id, const Arrival& file, const Analysed& analysed, bool is_listed);

  Database& database_;
};

}  // namespace earmark::library
