#pragma once

#include <filesystem>
#include <set>

/// Finding out whether a program on this machine has a file open for writing.
namespace earmark::os {

/// While it is held, a program that opens the file for writing waits for its end, or for 45 s. The process
/// gets no signal, so it is safe within any host program.
class ReadLease {
 public:
  /// `file` is open only for reading, and outlives the lease.
  explicit ReadLease(int file);
  ReadLease(const ReadLease&) = delete;
  ~ReadLease();

  /// False for another user's file, and on most network drives. The lease then tells nothing.
  bool is_available() const { return state_ != State::unavailable; }

  /// Whether the file was open for writing already, or a program has asked to open it so since.
  bool has_writer() const;

 private:
  enum class State { held, refused, unavailable };

  int file_;
  State state_;
};

/// The real paths that are open for writing, in the processes that this user may look into.
std::set<std::filesystem::path> files_open_for_writing();

}  // namespace earmark::os
