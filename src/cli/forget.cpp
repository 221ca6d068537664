#include <fmt/format.h>

#include "cli/verbs.hpp"
#include "earmark/collection.hpp"

namespace earmark::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

void run(const Paths& paths, Context& context) {
  Collection collection(context.settings);
  std::size_t total = 0;
  for (const auto& path : paths) {
    const auto count = collection.forget(path);
    if (count == 0) context.console.report_failure(path.native() + ": the library has no track there");
    total += count;
  }
  if (total > 0) context.console.say(fmt::format("Forgot {}.", counted(total, "track")));
}

}  // namespace

void add_forget(Context& context) {
  const auto paths = std::make_shared<Paths>();
  auto& verb =
      context.add_verb("forget", "Take files, or a retired drive, out of the library", "/media/old-disk");
  verb.add_option("PATH", *paths, "Files and folders, which need not be there any more")->required();
  verb.callback([paths, &context] { run(*paths, context); });
}

}  // namespace earmark::cli
