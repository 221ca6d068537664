#pragma once

#include <filesystem>
#include <optional>

#include "base/matrix.hpp"
#include "word/list.hpp"
#include "yours/roster.hpp"

namespace earmark::yours {

/// Serialises values, or reads them back, in this machine's byte order. A struct lists its parts in `fields`.
class Packer {
 public:
  enum class Way : std::uint8_t { pack, unpack };

  explicit Packer(Way way, std::string bytes = {}) : way_(way), bytes_(std::move(bytes)) {}

  const std::string& bytes() const { return bytes_; }

  template <class Value>
  void operator()(Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.fields(*this); }) {
      value.fields(*this);
    } else if constexpr (requires { value.cols(); }) {
      const auto rows = counted(value.rows());
      const auto columns = counted(value.cols());
      value.resize(rows, columns);
      copy(value.data(), value.size() * sizeof(float));
    } else {
      value.resize(counted(std::ssize(value)));
      for (auto& item : value) (*this)(item);
    }
  }

 private:
  /// Packs a count and gives it back, or gives the count that was packed.
  Index counted(Index count);
  void copy(void* value, std::size_t size);

  Way way_;
  std::string bytes_;
  std::size_t unpacked_ = 0;
};

/// A file beside the library that saves slow work from being done again. Nothing is lost without it, so a
/// file that cannot be written, or is damaged or out of date, is no error.
class Cache {
 public:
  /// `inputs` is a hash of what the work depended on, beside the genre model and the list.
  Cache(const Settings& settings, std::string_view name, const Model& genre, const word::List& list,
        Hash inputs = 0);

  template <class Value>
  std::optional<Value> load() const {
    auto bytes = read();
    if (!bytes) return {};
    Value value;
    Packer(Packer::Way::unpack, std::move(*bytes))(value);
    return value;
  }

  void save(auto& value) const {
    Packer packer(Packer::Way::pack);
    packer(value);
    write(packer.bytes());
  }

  /// Equal for two caches whose contents would be the same.
  Hash key() const { return key_; }

 private:
  std::string first_line(std::string_view body) const;
  std::optional<std::string> read() const;
  void write(std::string_view body) const;

  std::filesystem::path path_;
  Hash key_;
};

}  // namespace earmark::yours
