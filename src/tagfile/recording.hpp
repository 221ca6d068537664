#pragma once

#include <cstdint>

#include "tagfile/source.hpp"

namespace earmark::tagfile {

/// A fingerprint of a file's audio. It is never 0.
using RecordingId = std::int64_t;

/// The same for a file whatever its name, place or tags, and different for other audio. It takes any file,
/// reads only samples of an ordinary one, and throws only SystemError.
///
/// Libraries, journals and plans store these numbers, so the number for a given file must never change.
RecordingId recording_of(const Source& file);

}  // namespace earmark::tagfile
