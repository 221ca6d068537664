#include "audio/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "audio/outer_tags.hpp"

namespace earmark::audio {
namespace {

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

Recording::Recording(const Extent& file, Side side) : side_(side) {
  parts_.push_back({.bytes = without_tags(file)});
  const Container& container = open(0).container();

  if (parts_[0].bytes.size() < file.size()) {
    try {
      copy_tags(Demuxer(file, {.format = container.format()})->metadata);
    } catch (const SystemError&) {
      throw;
    } catch (const Error&) {  // FFmpeg does not expect tags around this format, so it has none to give
    }
  }
  copy_tags(container.demuxer()->metadata);
  copy_tags(container.stream().metadata);
}

void Recording::copy_tags(const AVDictionary* tags) {
  auto* all = tags_.release();
  av_dict_copy(&all, tags, AV_DICT_DONT_OVERWRITE);
  tags_.reset(all);
}

std::string Recording::tag(const char* name) const {
  const auto* entry = av_dict_get(tags_.get(), name, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

Part& Recording::open(std::size_t index) {
  if (open_ == nullptr || open_index_ != index) {
    open_ = std::make_unique<Part>(parts_[index].bytes, side_);
    open_index_ = index;
  }
  return *open_;
}

/// Does `work` on a part, and notes its damage. Only the first part's failure is that of the file.
void Recording::use(std::size_t index, const std::function<void(Part&)>& work) {
  try {
    Part& part = open(index);
    work(part);
    parts_[index].damage.add(part.damage());
  } catch (const SystemError&) {
    throw;
  } catch (const Error&) {
    if (index == 0) throw;
    open_.reset();
    parts_[index].seconds = parts_[index].seconds.value_or(0);
    // What follows other formats may be mere junk, but an Ogg link is known for what it is.
    const Extent bytes = parts_[index].bytes;
    const auto link = first_ogg_link(bytes);
    if (!link) return;
    parts_[index].is_unreadable_link = true;
    parts_[index].bytes = bytes.before(link->size);
    if (link->size < bytes.size()) parts_.push_back({.bytes = bytes.from(link->size)});
  }
}

/// Finds the length of a part, and so where the next begins.
void Recording::measure(std::size_t index) {
  const Extent bytes = parts_[index].bytes;
  Extent own = bytes;
  use(index, [&](Part& part) {
    parts_[index].seconds = part.seconds();
    own = part.container().bytes();
  });
  if (index > 0 && parts_[index].seconds == 0) parts_[index].damage = {};  // it only looked like a file
  if (own.size() == bytes.size()) return;

  parts_[index].bytes = own;
  open_.reset();  // FFmpeg may have indexed packets of the next part as this one's
  const Extent rest = without_tags(bytes.from(own.size()));
  if (rest.size() > 0) parts_.push_back({.bytes = rest});
}

double Recording::seconds() {
  double total = 0;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    // A length becomes exact when all has been decoded. Those of several parts stay, since they place them.
    const bool may_have_changed = parts_.size() == 1 && open_ != nullptr;
    if (!parts_[index].seconds || may_have_changed) measure(index);
    total += parts_[index].seconds.value();
    check_length(total);
  }
  return total;
}

/// A part that others follow is cut or padded to its measured length, which may be a few samples out.
std::size_t Recording::read_part(std::size_t index, int rate, std::int64_t start, std::span<float> out) {
  const auto wanted = [&] {
    if (is_last(index)) return out.size();
    const std::int64_t left = std::llround(parts_[index].seconds.value() * rate) - start;
    return static_cast<std::size_t>(std::clamp<std::int64_t>(left, 0, std::ssize(out)));
  };
  if (wanted() == 0 || parts_[index].seconds == 0) return 0;

  std::size_t count = 0;
  use(index, [&](Part& part) { count = part.read(rate, start, out.first(wanted())); });
  if (count < wanted() && !parts_[index].seconds) measure(index);
  if (is_last(index)) return count;
  if (count < wanted()) std::ranges::fill(out.first(wanted()).subspan(count), 0.0F);
  return wanted();
}

std::size_t Recording::read(int rate, std::int64_t start, std::span<float> out) {
  std::size_t filled = 0;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const auto count = read_part(index, rate, start, out.subspan(filled));
    filled += count;
    if (filled == out.size() || is_last(index)) break;
    start += static_cast<std::int64_t>(count) - std::llround(parts_[index].seconds.value() * rate);
  }
  return filled;
}

void Recording::expect(std::span<const double> starts, double seconds) {
  if (parts_.size() == 1 && open_ != nullptr) open_->expect(starts, seconds);
}

std::string Recording::damage() const {
  double seconds = 0;
  double missing_seconds = 0;
  std::int64_t packets = 0;
  for (const auto& part : parts_) {
    seconds += part.seconds.value_or(0);
    missing_seconds += part.damage.missing_seconds.value_or(0);
    packets += part.damage.packets;
  }
  if (missing_seconds > 0) {
    return fmt::format("partly readable: it ends after {:.1f} of the {:.1f} s in its header", seconds,
                       seconds + missing_seconds);
  }
  if (parts_.back().seconds && parts_.back().damage.ends_inside_page) {
    return fmt::format("partly readable: it ends after {:.1f} s, in the middle of an Ogg page", seconds);
  }
  const auto links = std::ranges::count(parts_, true, &Entry::is_unreadable_link);
  if (links > 0) return "partly readable: skipped " + counted(links, "Ogg stream");
  if (packets > 0) return "partly readable: skipped " + counted(packets, "damaged packet");
  return {};
}

}  // namespace earmark::audio
