#include "audio/oddities.hpp"

#include <unistd.h>

#include <algorithm>

namespace earmark::audio {
namespace {

constexpr int longest_trailer = 32 << 10;  // bytes after a WAV's samples that may be mere padding

std::string bytes_at(const Descriptor& file, std::int64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(pread(file.get(), bytes.data(), size, offset), 0));
  return bytes;
}

}  // namespace

bool is_chained_ogg(const Descriptor& file) {
  constexpr std::size_t header_size = 27, flags_at = 5, first_page_flag = 2;
  bool past_first_pages = false;
  for (std::int64_t offset = 0;;) {
    const auto page = bytes_at(file, offset, header_size + 255);
    if (page.size() < header_size || !page.starts_with("OggS")) return false;
    if ((page[flags_at] & first_page_flag) == 0) {
      past_first_pages = true;
    } else if (past_first_pages) {
      return true;
    }
    offset += header_size;
    for (const std::uint8_t segment :
         page.substr(header_size, static_cast<std::uint8_t>(page[header_size - 1]))) {
      offset += 1 + segment;
    }
  }
}

bool outruns_wav_header(const Descriptor& file, std::int64_t data_start, std::int64_t file_size) {
  const auto header = bytes_at(file, data_start - 8, 8);
  if (header.size() < 8 || !header.starts_with("data")) return false;
  std::uint32_t size = 0;
  for (int i = 7; i >= 4; --i) size = size << 8 | static_cast<std::uint8_t>(header[i]);
  const auto end = data_start + size + size % 2;
  const auto next = bytes_at(file, end, 3);  // a chunk's name, or "ID3"
  return file_size - end > longest_trailer &&
         !std::ranges::all_of(next, [](char c) { return c >= ' ' && c <= 'z'; });
}

}  // namespace earmark::audio
