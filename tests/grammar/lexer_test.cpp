#include "grammar/lexer.h"

#include <gtest/gtest.h>

#include <string>

#include "grammar/dump.h"
#include "grammar/token_table.h"

namespace minphp {
namespace {

// The tokens without whitespace, each by its name less "T_", or as its character.
std::string kinds(std::string_view code) {
  std::string out;
  for (const Token& token : tokenize(code, Lexer::Mode::Code)) {
    if (token.kind == TokenKind::T_WHITESPACE) continue;
    const TokenInfo* info = find_token(token.kind);
    out.append(out.empty() ? "" : " ").append(info == nullptr ? token.text : info->name.substr(2));
  }
  return out;
}

TEST(Lexer, FindsEveryKeywordInAnyCase) {
  for (const TokenInfo& info : token_table) {
    if (info.form == TokenInfo::Form::Keyword) {
      EXPECT_EQ(tokenize(info.text, Lexer::Mode::Code).at(0).kind, info.kind) << info.name;
    }
  }
  EXPECT_EQ(kinds("WHILE Die whiles"), "WHILE EXIT STRING");
}

TEST(Lexer, KeywordsDependOnWhatIsAround) {
  EXPECT_EQ(kinds("$a->class"), "VARIABLE OBJECT_OPERATOR STRING");
  EXPECT_EQ(kinds("enum A enum extends enum("), "ENUM STRING STRING EXTENDS STRING (");
  EXPECT_EQ(kinds("yield /* */ from yield fromage"), "YIELD_FROM YIELD STRING");
  EXPECT_EQ(kinds("list\\a \\list namespace\\a"), "NAME_QUALIFIED NAME_FULLY_QUALIFIED NAME_RELATIVE");
}

TEST(Lexer, IntegersThatOverflowAreFloats) {
  EXPECT_EQ(kinds("9223372036854775807 9223372036854775808 0x7fffffffffffffff 0x8000000000000000"),
            "LNUMBER DNUMBER LNUMBER DNUMBER");
}

TEST(Lexer, SplitsInterpolatedStrings) {
  EXPECT_EQ(kinds(R"("a $b[0] {$c}${d}")"),
            "\" ENCAPSED_AND_WHITESPACE VARIABLE [ NUM_STRING ] ENCAPSED_AND_WHITESPACE CURLY_OPEN VARIABLE } "
            "DOLLAR_OPEN_CURLY_BRACES STRING_VARNAME } \"");
}

TEST(Lexer, WhatFollowsHaltCompilerIsData) {
  EXPECT_EQ(kinds("__halt_compiler(); \"$a"), "HALT_COMPILER ( ) ; INLINE_HTML");
}

TEST(Lexer, CountsEachKindOfNewlineOnce) { EXPECT_EQ(tokenize("a\r\nb\rc\nd", Lexer::Mode::Code).back().line, 4U); }

TEST(Lexer, DumpShowsLinesNamesAndText) {
  EXPECT_EQ(dump_tokens("<?php\nf;", SourceKind::File), "1 T_OPEN_TAG \"<?php\\n\"\n2 T_STRING \"f\"\n2 \";\"\n");
}

TEST(Lexer, TokensOfAnyTextAddUpToIt) {
  const std::vector<std::string> pieces{"<?php ", "?>", "\"", "'",  "`",  "$a",     "${", "{$",
                                        "}",      "[",  "]",  "->", "\\", "\n",     "\r", "/*",
                                        "*/",     "#",  "0x", "&",  "A;", "<<<A\n", " ",  {'\0'}};
  std::uint32_t state = 1;
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (int i = 0; i < round % 16; ++i) {
      state = state * 1664525 + 1013904223;
      text += pieces[(state >> 16) % pieces.size()];
    }
    const std::vector<char> exact(text.begin(), text.end());  // so that a sanitizer sees a read past the end
    const std::string_view source(exact.data(), exact.size());
    std::string joined;
    for (const Token& token : tokenize(source, Lexer::Mode::Code)) joined += token.text;
    ASSERT_EQ(joined, text);
    const SyntaxTree tree = parse(source, SourceKind::Code);
    ASSERT_EQ(tree.root == nullptr, !tree.messages.empty() && tree.messages.back().is_error()) << text;
  }
}

}  // namespace
}  // namespace minphp
