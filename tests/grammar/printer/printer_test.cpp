#include <gtest/gtest.h>

#include <string>

#include "grammar/parse.h"
#include "grammar/source_printer.h"

namespace minphp {
namespace {

std::string reprinted(const std::string& expression) {
  const std::string code = expression + ';';
  const SyntaxTree tree = parse(code, SourceKind::Code);
  return tree.root == nullptr ? tree.messages.back().text : to_source(*tree.root->child(0));
}

TEST(SourcePrinter, KeepsOnlyTheParenthesesThatMatter) {
  EXPECT_EQ(reprinted("((1 + 2) * (3 ** 4)) - (5 - 6)"), "(1 + 2) * 3 ** 4 - (5 - 6)");
  EXPECT_EQ(reprinted("$a and $b = $c ?: !$d"), "$a && ($b = $c ?: !$d)");
  EXPECT_EQ(reprinted("($a . $b) |> f(...)"), "$a . $b |> f(...)");
}

TEST(SourcePrinter, NormalisesLiterals) {
  EXPECT_EQ(reprinted(R"(array(0x10, 1e3, 1e100, "it's", "a\n", 'b' . 1, "$a[0] ${b}c"))"),
            R"([16, 1000.0, 1.0E+100, 'it\'s', "a\n", 'b1', "{$a[0]} {$b}c"])");
}

TEST(SourcePrinter, IndentsBodies) {
  EXPECT_EQ(reprinted("new class { function f(?int $a) { if ($a) return clone $this; else exit; } }"), R"(new class {
    public function f(?int $a) {
        if ($a) {
            return \clone($this);
        } else {
            \exit();
        }
    }

})");
}

TEST(SourcePrinter, CutsALongChainShort) {
  std::string chain = "$a";
  for (int i = 0; i < 20'000; ++i) chain += " . $b";
  EXPECT_TRUE(reprinted(chain).starts_with("... . "));
}

}  // namespace
}  // namespace minphp
