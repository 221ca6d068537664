// Prints each model's best guess for the music in some files and folders.

#include <earmark/error.hpp>
#include <earmark/scan.hpp>
#include <earmark/text.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  const earmark::Scan scan({argv + 1, argv + argc});
  scan.run([&](const earmark::Track& track) {
    std::cout << earmark::printable(track.path) << ": " << name_of(track.status);
    for (std::size_t i = 0; i < scan.models().size(); ++i) {
      if (const auto& prediction = track.predictions[i])
        std::cout << ", " << scan.models()[i].name() << ' ' << prediction->best.label;
    }
    std::cout << '\n';
  });
} catch (const earmark::Error& error) {
  std::cerr << earmark::printable(error.what()) << '\n';
  return 2;
}
