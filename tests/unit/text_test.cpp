#include "earmark/text.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace earmark {

TEST(Text, JsonKeepsUtf8AndEscapesStrayBytes) {
  EXPECT_EQ(json_string("é\"\\\n\xff"), R"("é\"\\\u000a\udcff")");
}

TEST(Text, PrintableDisarmsTerminalEscapes) {
  EXPECT_EQ(printable("a\x1b[2J\u009b\n\xe9"), R"(a\x1b[2J\u009b\x0a\udce9)");
}

TEST(Text, CsvGuardsFormulasButNotNumbers) {
  const std::vector<std::string> cells{"=1+1", "-0.5", "a,\"b\"", "", "-x"};
  EXPECT_EQ(csv_row(cells), "'=1+1,-0.5,\"a,\"\"b\"\"\",,'-x\n");
}

TEST(Text, FoldingJoinsSpellingsOfOneName) {
  EXPECT_EQ(folded("ABBA "), folded("Abba"));
  EXPECT_EQ(folded("Beyonce\u0301"), folded("beyoncé"));
  EXPECT_EQ(folded("Hip-Hop"), folded("hip hop"));
  EXPECT_NE(folded("!!!"), folded("???"));
}

}  // namespace earmark
