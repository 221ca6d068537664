#pragma once

#include <filesystem>
#include <string_view>

#pragma GCC visibility push(default)

namespace earmark {

/// A kind of file that Earmark writes.
struct OutputFormat {
  std::string_view name;        ///< for messages, such as "an HTML page"
  std::string_view extensions;  ///< in lower case with spaces between, such as ".html .htm"
  std::string_view first_bytes;
  std::string_view refused;  ///< if any, the only extensions that promise another format
};

inline constexpr OutputFormat model_format = {
    .name = "a model of its own kind",
    .extensions = ".model",
    .first_bytes = "earmark model",
    .refused =
        ".onnx .pkl .pickle .joblib .h5 .keras .pb .tflite .pt .pth .safetensors .gguf .npy .npz .pmml .json "
        ".xml .yaml .csv .arff .txt .html .zip .gz"};

/// Before long work: throws an Error if the output cannot be written, or if that would replace a file that
/// is read-only or of another kind, as its first bytes tell. So a slip of the hand never overwrites a song or
/// a table.
void check_output(const std::filesystem::path& path, std::string_view first_bytes);

/// The same, and throws if the name promises another format. A name with no extension promises none.
void check_output(const std::filesystem::path& path, const OutputFormat& format);

/// Keeps a file that is about to be replaced by `new_bytes`, under the first free name such as plan.csv.1,
/// and returns that name. It is empty if nothing would be lost: there is no file, or it is empty, or the
/// same, or a playlist or page of Earmark's that nobody has changed.
std::filesystem::path keep_copy(const std::filesystem::path& path, std::string_view new_bytes);

/// The file ends up wholly old or wholly new.
void write_output(const std::filesystem::path& path, std::string_view bytes);

/// keep_copy, and then write_output. Returns the copy's name, if one was needed.
std::filesystem::path save_output(const std::filesystem::path& path, std::string_view bytes);

}  // namespace earmark

#pragma GCC visibility pop
