#include "model/file.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "earmark/error.hpp"
#include "features/groove.hpp"
#include "features/joined.hpp"
#include "model/candidates.hpp"

namespace earmark::model {
namespace {

using nlohmann::json;
static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::string_view magic = "earmark model ";
constexpr int format_version = 1;
constexpr Index most_digits = 9;

template <class T>
concept Record = requires(T record) {
  record.fields([](const char*, auto&) {});
};
template <class T>
concept Array = std::same_as<T, Matrix> || std::same_as<T, Vector>;
template <class T>
concept Listed = std::same_as<T, learn::Bayes> || std::same_as<T, learn::Stage> ||
    std::same_as<T, SparseRow> || std::same_as<T, Limit>;

std::string first_line(std::string_view body) {
  return fmt::format("{}{} {:016x}\n", magic, format_version, XXH64(body.data(), body.size(), 0));
}

/// Describes a value in JSON, and puts its arrays in `data`.
struct Writer {
  std::string data;

  template <class Number>
  json array(const Number* values, Index rows, Index columns, const char* type) {
    const json place = {{"type", type}, {"rows", rows}, {"columns", columns}, {"offset", data.size()}};
    data.append(reinterpret_cast<const char*>(values), rows * columns * sizeof(Number));
    return place;
  }

  json write(auto& value) { return value; }
  json write(Array auto& matrix) {
    if (!(matrix.array() == matrix.array().rint().min(127).max(-127)).all()) {
      return array(matrix.data(), matrix.rows(), matrix.cols(), "float32");
    }
    return array(matrix.template cast<std::int8_t>().eval().data(), matrix.rows(), matrix.cols(), "int8");
  }
  json write(SparseRow& row) {
    const auto size = std::ssize(row.columns);
    return {{"columns", array(row.columns.data(), 1, size, "uint32")},
            {"values", array(row.values.data(), 1, size, "float32")}};
  }
  json write(Record auto& record) {
    json object = json::object();
    record.fields([&](const char* name, auto& value) { object[name] = write(value); });
    return object;
  }
  json write(learn::Stage& stage) {
    return std::visit([&](auto& s) { return json{{s.kind, write(s)}}; }, stage);
  }
  template <Listed T>
  json write(std::vector<T>& items) {
    json list = json::array();
    for (auto& item : items) list.push_back(write(item));
    return list;
  }
};

struct Reader {
  std::string_view data;
  /// So that overlapping arrays cannot claim more memory than the file has.
  std::size_t unread = data.size();

  template <class Number>
  std::vector<Number> array(const json& place) {
    const std::size_t count =
        std::size_t{place.at("rows").get<std::uint32_t>()} * place.at("columns").get<std::uint32_t>();
    const auto bytes = data.substr(place.at("offset").get<std::size_t>());
    if (count > std::min(unread, bytes.size()) / sizeof(Number)) throw std::out_of_range("array");
    std::vector<Number> values(count);
    unread -= bytes.copy(reinterpret_cast<char*>(values.data()), count * sizeof(Number));
    return values;
  }

  void read(const json& from, auto& value) { from.get_to(value); }
  template <Array T>
  void read(const json& from, T& matrix) {
    const Index rows = from.at("rows").get<std::uint32_t>();
    const Index columns = from.at("columns").get<std::uint32_t>();
    if (T::IsVectorAtCompileTime && rows != 1) throw std::out_of_range("vector");
    if (from.at("type") == "int8") {
      matrix = Eigen::Array<std::int8_t, -1, -1, Eigen::RowMajor>::Map(array<std::int8_t>(from).data(), rows,
                                                                       columns)
                   .template cast<float>();
    } else {
      matrix = Matrix::Map(array<float>(from).data(), rows, columns);
    }
  }
  void read(const json& from, SparseRow& row) {
    row = {array<std::uint32_t>(from.at("columns")), array<float>(from.at("values"))};
  }
  void read(const json& from, Record auto& record) {
    record.fields([&](const char* name, auto& value) {
      if (from.contains(name)) read(from.at(name), value);
    });
  }
  template <class... Kinds>
  void read(const json& from, std::variant<Kinds...>& stage) {
    bool known = false;
    const auto read_if_named = [&]<class Kind>(std::type_identity<Kind>) {
      if (known || !from.contains(Kind::kind)) return;
      read(from.at(Kind::kind), stage.template emplace<Kind>());
      known = true;
    };
    (read_if_named(std::type_identity<Kinds>()), ...);
    if (!known) throw std::out_of_range("stage");
  }
  template <Listed T>
  void read(const json& from, std::vector<T>& items) {
    for (const auto& item : from) read(item, items.emplace_back());
  }
};

bool limits_fit(const Definition& model) {
  if (model.limits.empty()) return true;
  const auto is_range = [](const std::vector<float>& range) {
    return range.empty() || (range.size() == 2 && range[0] <= range[1]);
  };
  const auto has_ranges = [&](const Limit& limit) {
    return is_range(limit.tempo) && is_range(limit.energy) && is_range(limit.valence);
  };
  return !model.exclusive && model.limits.size() == model.labels.size() &&
         std::ranges::all_of(model.limits, has_ranges);
}

void check_version(const features::Joined& set, Index version) {
  if (version == set.version()) return;
  throw Error(fmt::format("it needs version {} of the {} features, and this Earmark has version {}", version,
                          set.name(), set.version()));
}

/// Of the rows that the model takes.
Index checked_columns(const Definition& model) {
  const features::Joined set(model.features);
  check_version(set, model.features_version);
  if (model.context_version == 0) return set.columns();
  if (!set.is(features::groove)) throw Error("damaged: only groove features have a context");
  const features::Joined context(features::usual_set(features::Medium::audio).name);
  check_version(context, model.context_version);
  return set.columns() + context.columns();
}

void check(const Definition& model) {
  const Index columns = checked_columns(model);
  const Index labels = std::ssize(model.labels);
  const bool families_fit =
      (model.families.empty() || std::ssize(model.families) == labels) &&
      std::ranges::all_of(model.families, [&](Index i) { return i >= 0 && i < labels; });
  const auto fits = [&](const learn::Scorer& gate) {
    return gate.stages.empty() || gate.outputs(columns) > 0;
  };
  const bool gates_fit = fits(model.gate) && fits(model.genre_gate);
  const Index outputs = model.number.empty() ? labels + Index{model.has_none} : 1;
  const bool kind_fits =
      model.number.empty() == (labels > 0) && model.digits >= 0 && model.digits <= most_digits;
  const Index inputs = model.candidates.count > 0 ? candidate_inputs(model, columns) : columns;
  const bool scorer_fits = inputs > 0 && model.scorer.outputs(inputs) == outputs;
  if (!kind_fits || !scorer_fits || !families_fit || !gates_fit || !limits_fit(model)) {
    throw Error("damaged: its parts do not fit together");
  }
}

}  // namespace

std::string to_bytes(Definition model) {
  Writer writer;
  auto body = writer.write(model).dump() + '\n';
  body += writer.data;
  auto bytes = first_line(body) + body;
  if (bytes.size() > largest_file) throw Error("the model would be over the limit of 1 GiB; try PCA");
  return bytes;
}

Definition from_bytes(std::string_view bytes) {
  if (!bytes.starts_with(magic)) throw Error("not an Earmark model");
  const int version = std::atoi(std::string(bytes.substr(magic.size(), 8)).c_str());
  if (version > format_version)
    throw Error(fmt::format("it has format version {}, which needs a newer Earmark", version));
  const auto body = bytes.substr(bytes.find('\n') + 1);
  if (!bytes.starts_with(first_line(body))) throw Error("damaged or cut short: its checksum is wrong");

  Definition model;
  try {
    const auto end = body.find('\n');
    Reader{body.substr(end + 1)}.read(json::parse(body.substr(0, end)), model);
  } catch (const std::exception&) {
    throw Error("damaged: its description cannot be read");
  }
  check(model);
  return model;
}

}  // namespace earmark::model
