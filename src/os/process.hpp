#pragma once

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "os/files.hpp"

/// Child processes, and the channels over which they talk with their parent.
namespace earmark::os {

/// One end of a stream of bytes between two processes. Its calls give false once the other end has gone.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  bool send(std::span<const char> bytes) const;
  bool receive(std::span<char> bytes) const;

 private:
  int socket_;
};

/// A program that runs for this one, and is killed with this object. Ctrl-C does not reach it.
class Child {
 public:
  /// A `receive` from it gives up after `patience` with no bytes.
  Child(const std::filesystem::path& program, std::chrono::seconds patience);
  Child(const Child&) = delete;
  ~Child() { stop(); }

  Channel channel() const { return Channel(socket_.get()); }

  /// The processor time that it has used so far.
  std::chrono::nanoseconds work_done() const;

  /// Kills it, unless it has ended. Gives the way in which it ended, in words.
  std::string stop();

  /// Waits up to `patience`, and tells which have sent something or ended. Null ones are passed over.
  static std::vector<bool> wait_for_any(std::span<const Child* const> children,
                                        std::chrono::milliseconds patience);

 private:
  int process_ = -1;
  Descriptor socket_;
};

/// For a Child to call first: it then ends with its parent, and a crash leaves no core file.
void become_child();

/// In a Child.
Channel channel_to_parent();

/// Loads a module for good, and gives the address of one of its functions. Throws SystemError.
void* load_function(const std::filesystem::path& module, const char* name);

}  // namespace earmark::os
