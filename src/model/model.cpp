#include "earmark/model.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "model/file.hpp"
#include "os/files.hpp"

namespace earmark {
namespace {

namespace fs = std::filesystem;

fs::path built_in_path(std::string_view name) { return resource_folder() / (std::string(name) + ".model"); }

}  // namespace

Model Model::load(const fs::path& path) {
  auto definition = naming(path, [&] { return model::from_bytes(read_file(path, model::largest_file)); });
  return {path.stem(), std::make_shared<model::Definition>(std::move(definition))};
}

Model Model::built_in(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string, Model, std::less<>> loaded;
  const std::lock_guard lock(mutex);
  const auto found = loaded.find(name);
  return found != loaded.end() ? found->second
                               : loaded.emplace(name, load(built_in_path(name))).first->second;
}

Model Model::open(const fs::path& file_or_name) {
  std::error_code ignored;
  const bool is_name = !file_or_name.has_parent_path() && !fs::is_regular_file(file_or_name, ignored) &&
                       fs::exists(built_in_path(file_or_name.native()), ignored);
  return is_name ? built_in(file_or_name.native()) : load(file_or_name);
}

void Model::save(const fs::path& path) const { write_file(path, model::to_bytes(*definition_)); }

const std::vector<std::string>& Model::labels() const { return definition_->labels; }

const std::string& Model::features() const { return definition_->features; }

bool Model::gives_number() const { return !definition_->number.empty(); }

std::vector<std::size_t> Model::family(std::size_t label) const {
  std::vector<std::size_t> members{label};
  for (std::size_t i = 0; i < definition_->families.size(); ++i) {
    if (i != label && std::cmp_equal(definition_->families[i], label)) members.push_back(i);
  }
  return members;
}

}  // namespace earmark
