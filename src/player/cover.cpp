#include "player/cover.hpp"

#include <algorithm>
#include <functional>

#include "base/extension.hpp"
#include "earmark/text.hpp"
#include "library/messages.hpp"
#include "os/folders.hpp"

namespace earmark::player {
namespace {

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view type;
};

constexpr Signature signatures[] = {{0, "\xff\xd8\xff", "image/jpeg"},
                                    {0, "\x89PNG", "image/png"},
                                    {0, "GIF8", "image/gif"},
                                    {8, "WEBPVP8", "image/webp"}};

constexpr std::string_view extensions[] = {".jpg", ".jpeg", ".png", ".gif", ".webp"};

/// What the names of covers hold, best first.
constexpr std::string_view usual_words[] = {"front", "cover", "folder", "album"};

/// Lower is better.
std::size_t rank_of(const std::string& name) {
  const auto key = folded(name);
  const auto is_in_name = [&](std::string_view word) { return key.find(word) != std::string::npos; };
  if (is_in_name("back")) return std::size(usual_words);
  return std::ranges::find_if(usual_words, is_in_name) - std::begin(usual_words);
}

bool is_picture(const std::string& name) {
  return !name.starts_with('.') && std::ranges::count(extensions, extension_of(name)) > 0;
}

}  // namespace

std::optional<Picture> picture_of(std::string bytes) {
  for (const auto& [offset, signature, type] : signatures) {
    if (bytes.size() > offset && bytes.compare(offset, signature.size(), signature) == 0) {
      return Picture{.type = std::string(type), .bytes = std::move(bytes)};
    }
  }
  return {};
}

std::optional<Picture> cover_in(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  if (failure_of([&] { names = os::names_in(folder); })) return {};
  std::erase_if(names, std::not_fn(is_picture));
  std::ranges::stable_sort(names, {}, rank_of);
  for (const auto& name : names) {
    // A picture with another name is the cover only if it is the one picture there.
    if (names.size() > 1 && rank_of(name) == std::size(usual_words)) break;
    std::string bytes;
    if (failure_of([&] { bytes = read_file(folder / name, library::largest_cover); })) continue;
    if (auto picture = picture_of(std::move(bytes))) return picture;
  }
  return {};
}

}  // namespace earmark::player
