#pragma once

#include "library/messages.hpp"

/// What a Player asks of a worker.
namespace earmark::worker {

/// The request's frames, as pairs of 16-bit samples with the low byte first. Fewer at the end of the file.
std::string frames_of(const library::Request& request, void (*alive)());

/// The picture that a file holds, if any: the front cover, or else the first.
std::string cover_of(const library::Request& request, void (*alive)());

}  // namespace earmark::worker
