#pragma once

#include <optional>
#include <string>
#include <vector>

#include "features/analysis.hpp"
#include "library/file.hpp"

/// What passes between a scan and its workers, over the socket that is the worker's standard input.
namespace earmark::library {

struct Request {
  std::string path;
  std::vector<std::string> feature_sets;
  bool whole = false;
};

struct Reply {
  std::vector<features::Analysis> analyses;  ///< one for each feature set; none means "still working"
  Names names;
  std::int64_t fingerprint = 0;
  bool lasting = true;  ///< false if the machine failed and not the file, so that it is tried again next time
};

/// False if the other side has gone.
template <class Message>
bool send(int socket, Message message);

/// Nothing if the other side has gone.
template <class Message>
std::optional<Message> receive(int socket);

}  // namespace earmark::library
