// Prints each model's answer for the music in some files and folders.

#include <earmark/error.hpp>
#include <earmark/scan.hpp>
#include <earmark/text.hpp>
#include <iostream>

int main(int argc, char** argv) try {
  const earmark::Scan scan({argv + 1, argv + argc});
  scan.run([&](const earmark::Track& track) {
    std::cout << earmark::printable(name_of(track)) << ": " << name_of(track.status);
    for (const auto& model : scan.models()) {
      const auto* answer = track.predictions.find(model.name());
      if (answer != nullptr) std::cout << ", " << model.name() << ' ' << in_words(*answer, model, 1);
    }
    std::cout << '\n';
  });
} catch (const earmark::Error& error) {
  std::cerr << earmark::printable(error.what()) << '\n';
  return 2;
}
