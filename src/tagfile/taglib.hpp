#pragma once

#include <optional>

#include "tagfile/container.hpp"
#include "tagfile/fields.hpp"

namespace TagLib::ID3v2 {
class Tag;
}

/// Reading through TagLib.
namespace earmark::tagfile {

/// The fields of all the tags that TagLib finds, each from the best tag that has it. Nothing if it cannot
/// open the file.
std::optional<Fields> taglib_fields(const Source& file, Container container);

Fields fields_of(const TagLib::ID3v2::Tag& tag);

/// Keeps TagLib's remarks on odd files off the terminal.
void silence_taglib();

}  // namespace earmark::tagfile
