#include "base/xml.hpp"

#include <utility>

#include "base/replaced.hpp"
#include "earmark/text.hpp"

namespace earmark {

std::string xml_text(std::string_view text) {
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {{"&", "&amp;"},
                                                                                {"<", "&lt;"},
                                                                                {">", "&gt;"},
                                                                                {"\"", "&quot;"},
                                                                                {"\xef\xbf\xbe", "\ufffd"},
                                                                                {"\xef\xbf\xbf", "\ufffd"}};
  auto xml = printable(text);
  for (const auto& [plain, spelt] : spellings) xml = replaced(xml, plain, spelt);
  return xml;
}

}  // namespace earmark
