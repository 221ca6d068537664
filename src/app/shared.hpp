#pragma once

#include <mutex>
#include <utility>

namespace earmark::app {

/// A value that threads take turns at.
template <class Value>
class Shared {
 public:
  /// Holds the turn for as long as it lives.
  class Turn {
   public:
    Turn(std::mutex& mutex, Value& value) : lock_(mutex), value_(value) {}
    Value* operator->() const { return &value_; }
    Value& operator*() const { return value_; }

   private:
    std::unique_lock<std::mutex> lock_;
    Value& value_;
  };

  Shared() = default;
  explicit Shared(Value value) : value_(std::move(value)) {}

  Turn lock() { return {mutex_, value_}; }

 private:
  std::mutex mutex_;
  Value value_;
};

}  // namespace earmark::app
