#include "audio/extent.hpp"

#include <algorithm>

#include "os/reading.hpp"

namespace earmark::audio {

Extent::Extent(const std::filesystem::path& path, std::function<void()> alive)
    : Extent(open_regular(path), path, std::move(alive)) {}

Extent::Extent(Descriptor file, const std::filesystem::path& path, std::function<void()> alive)
    : file_(std::make_shared<File>(File{
          .descriptor = std::move(file), .extension = path.extension().string(), .alive = std::move(alive)})),
      size_(os::size_of(file_->descriptor)) {}

Extent Extent::before(std::int64_t offset) const {
  Extent head = *this;
  head.size_ = std::clamp<std::int64_t>(offset, 0, size_);
  return head;
}

Extent Extent::from(std::int64_t offset) const {
  const auto skipped = std::clamp<std::int64_t>(offset, 0, size_);
  Extent tail = *this;
  tail.start_ += skipped;
  tail.size_ -= skipped;
  return tail;
}

std::size_t Extent::read(std::int64_t offset, std::span<char> buffer) const {
  if (offset < 0 || offset >= size_) return 0;
  const auto wanted = std::min<std::int64_t>(std::ssize(buffer), size_ - offset);
  file_->ahead.note_read(start_ + offset);
  const auto count = os::read_at(file_->descriptor, start_ + offset, buffer.first(wanted));
  say_alive();
  return count;
}

void Extent::expect(std::vector<os::ByteRange> ranges) const {
  const auto in_file = [&](std::int64_t offset) {
    return start_ + std::clamp<std::int64_t>(offset, 0, size_);
  };
  for (auto& range : ranges) range = {.begin = in_file(range.begin), .end = in_file(range.end)};
  file_->ahead.expect(ranges);
}

std::string Extent::bytes_at(std::int64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  bytes.resize(read(offset, bytes));
  return bytes;
}

std::optional<std::int64_t> Extent::find(std::string_view mark, std::int64_t offset) const {
  constexpr std::int64_t step = 8 << 10;  // bytes
  for (; offset < size_; offset += step) {
    const auto found = bytes_at(offset, step + mark.size()).find(mark);
    if (found != std::string::npos) return offset + static_cast<std::int64_t>(found);
  }
  return {};
}

}  // namespace earmark::audio
