#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <unordered_map>

#include "base/database.hpp"
#include "word/list.hpp"

namespace earmark::word {

/// library::fingerprint_of a track, which tells the entries of a cue sheet apart. It is also the
/// `fingerprint` in the library's table `recordings`.
using Recording = std::int64_t;

/// More would make every answer slow, and are a sign that the tags need merging.
inline constexpr std::size_t most_genres = 1000;

/// The last that was said of one part of one recording, in the words of the day.
struct Entry {
  Recording recording = 0;
  Part part = Part::genre;
  Saying saying;         ///< empty once it is cleared
  std::string replaces;  ///< what the file's tag held then, which `tag` may therefore write over
  std::string name;      ///< where the track was then, for people to read

  /// The store fills this in: every value that was ever said here while the tag lacked it. If the tag has
  /// one now, Earmark put it there.
  Labels introduced;
};

/// What is known of a recording's genre, as places among Store::genres.
struct Evidence {
  enum class Source : std::uint8_t { correction, tag };

  std::vector<int> is;                 ///< usually one
  std::vector<int> is_not;             ///< ruled out, always by a correction
  bool none = false;                   ///< it is of no genre
  Source source = Source::correction;  ///< of `is`

  /// How much `is` counts for a learner. Some tags are wrong.
  float weight() const { return source == Source::tag ? 0.3f : 1.f; }
  bool empty() const { return is.empty() && is_not.empty() && !none; }
};

/// The file of a person's word, held in memory. The file is a log that only grows, so catching up costs only
/// what is new. Reading creates no file. Its const members may be called from several threads.
/// docs/formats.md describes the tables.
class Store {
 public:
  explicit Store(const Settings& settings);

  static std::filesystem::path path(const Settings& settings);

  /// Reads what any program has added since the last call, and says whether there was any.
  bool catch_up();

  /// Of what has been read. It grows with every change, and is 0 before the first.
  std::int64_t revision() const { return revision_; }

  /// The last revision at which the list changed, or a genre left `genres` or changed its place. Until the
  /// next, `genres` only grows at its end, and evidence changes only for the recordings of `changed_since`.
  std::int64_t genres_revision() const { return genres_revision_; }

  /// The recordings whose evidence may have changed after that revision. One may come several times.
  std::vector<Recording> changed_since(std::int64_t revision) const;

  const List& list() const { return list_; }

  /// The labels of `yours`: those of the list, and then any others that the person has used. With a list,
  /// tags add none.
  const Labels& genres() const { return genres_; }

  /// Whether there is a list or any word on a genre, so that tracks have the answer `yours`.
  bool has_genres() const { return !genres_.empty() || !list_.empty() || !unnamed_.empty(); }

  /// The moods that the person has named, in the order of the alphabet.
  const Labels& moods() const { return moods_; }

  /// In the terms of the list. A correction outranks a tag. Null if nothing is known.
  const Evidence* evidence_of(Recording recording) const;
  const std::unordered_map<Recording, Evidence>& evidence() const { return evidence_; }

  /// What stands said, with genres in the terms of the list. It is empty if nothing does.
  Saying said(Recording recording, Part part) const;

  /// These include entries that have been cleared. Null if there never was one.
  const Entry* find(Recording recording, Part part) const;
  const std::unordered_map<Recording, Entry>& entries(Part part) const;

  /// Each of these is one step, which is on the disk, and read, when it returns. They give its number, or 0
  /// if it changed nothing. An entry is said `after` what stands; an empty one clears that.
  std::int64_t add(std::span<const Entry> entries);
  std::int64_t use(const List& list);
  std::int64_t take_back(std::int64_t step);

 private:
  struct Change {
    std::int64_t revision;
    Recording recording;
  };

  explicit Store(std::filesystem::path path);

  bool open(bool create);
  std::int64_t in_one_step(const std::function<void(std::int64_t step)>& write);
  void append(std::int64_t step, int part, Recording recording, std::string_view text,
              std::string_view replaces, std::string_view name);
  bool is_ruled_out_by(const Entry& entry, const std::string& value) const;
  void read_list(std::int64_t id);
  void keep(Entry entry);
  void gather_moods();

  Labels in_terms_of_list(const Labels& labels, Part part) const;
  const std::vector<int>& places_of(const std::string& label, Part part);
  void add_genres(const Entry& entry, const Labels& ruled_out, Evidence& evidence);
  void weigh(Recording recording);
  void weigh_changes(std::size_t first);
  void weigh_all();

  std::filesystem::path path_;
  std::unique_ptr<Database> database_;  ///< null while there is no file
  std::int64_t revision_ = 0;
  std::int64_t genres_revision_ = 0;
  std::array<std::unordered_map<Recording, Entry>, parts.size()> entries_;
  std::vector<Change> changes_;  ///< to genres and tags, oldest first
  List list_;
  Labels moods_;

  // What follows from those.
  Labels genres_;
  std::vector<std::size_t> uses_;                      ///< of each genre, by how many recordings
  std::unordered_map<std::string, int> place_by_key_;  ///< among the genres, by label_key
  std::map<Part, std::unordered_map<std::string, std::vector<int>>> places_by_label_;
  std::unordered_map<Recording, Evidence> evidence_;
  std::set<Recording> unnamed_;  ///< those with a correction that names no genre: "none" or "not this"
};

}  // namespace earmark::word
