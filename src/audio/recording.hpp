#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "audio/part.hpp"

namespace earmark::audio {

/// The sound of a file, decoded by FFmpeg. Files that were joined end to end, and the links of a chained Ogg
/// file, are its parts. Each is decoded by itself, so they may differ in codec, rate and channels.
class Recording final : public Sound {
 public:
  /// `alive` is called whenever reading or decoding gets further.
  explicit Recording(
      const std::filesystem::path& path, const std::function<void()>& alive = [] {}, Side side = Side::both)
      : Recording(Extent(path, alive), side) {}
  explicit Recording(const Extent& file, Side side = Side::both);

  double seconds() override;
  std::size_t read(int rate, std::int64_t start, std::span<float> out) override;

  /// Says that stretches of so many seconds will be read next, from these times, which rise. A slow drive can
  /// then fetch them together. It changes no sample.
  void expect(std::span<const double> starts, double seconds);

  /// What was wrong with the stretches read so far, or nothing.
  std::string damage() const;

  /// The first value of a tag, under FFmpeg's name for it.
  std::string tag(const char* name) const;

 private:
  /// What is known of a part, open or not.
  struct Entry {
    Extent bytes;  ///< with all the later parts, until it has been measured
    std::optional<double> seconds;
    Damage damage;
    bool is_unreadable_link = false;  ///< of a chained Ogg file
  };

  void copy_tags(const AVDictionary* tags);
  Part& open(std::size_t index);
  void use(std::size_t index, const std::function<void(Part&)>& work);
  void measure(std::size_t index);
  std::size_t read_part(std::size_t index, int rate, std::int64_t start, std::span<float> out);
  bool is_last(std::size_t index) const { return index + 1 == parts_.size(); }

  Side side_;
  std::vector<Entry> parts_;    ///< as far as they have been found
  std::unique_ptr<Part> open_;  ///< one at a time, since a recording of the radio may have thousands
  std::size_t open_index_ = 0;
  Owned<AVDictionary> tags_;
};

}  // namespace earmark::audio
