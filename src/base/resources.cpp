#include "earmark/resources.hpp"

#include "os/files.hpp"

namespace earmark {

std::filesystem::path resource_path(std::string_view name) { return resource_folder() / name; }

}  // namespace earmark
