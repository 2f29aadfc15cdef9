#include "grammar/parse.h"

#include <gtest/gtest.h>

#include <cmath>

#include "grammar/dump.h"

namespace minphp {
namespace {

std::string tree_of(std::string_view source, SourceKind kind = SourceKind::Code) {
  const SyntaxTree tree = parse(source, kind);
  return tree.root == nullptr ? tree.messages.back().text : dump_tree(*tree.root);
}

std::string messages_of(std::string_view code) {
  std::string out;
  for (const SourceMessage& message : parse(code, SourceKind::Code).messages) {
    out += (out.empty() ? "" : "\n") + std::to_string(message.line) + ": " + message.text;
  }
  return out;
}

std::string string_value(const std::string& literal) {
  const std::string code = literal + ';';
  const SyntaxTree tree = parse(code, SourceKind::Code);
  return tree.root == nullptr ? tree.messages.back().text : std::string(tree.root->child(0)->text());
}

double float_value(const std::string& literal) { return parse(literal + ';', SourceKind::Code).root->child(0)->real(); }

std::string repeated(std::string_view text, int count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

TEST(Parse, NodeTakesTheLineOfItsFirstChild) {
  EXPECT_EQ(tree_of("return\n1\n+\n2;"), "List @1\n  Return @2\n    Binary + @2\n      Int 1 @2\n      Int 2 @4\n");
}

TEST(Parse, DeclarationKeepsItsLinesFlagsAndDocComment) {
  EXPECT_EQ(tree_of("/** Doc */\nfunction &f(int ...$a) {\n}"), R"(List @1
  Function & "f" "/** Doc */" @2-3
    List @2
      Parameter ... "a" @2
        Name "int" @2
        -
        -
    -
    List @2
    -
)");
}

TEST(Parse, GroupUseJoinsItsPrefix) {
  EXPECT_EQ(tree_of("use \\A\\{B, function c as d};"), R"(List @1
  Use @1
    Import class "A\\B" @1
      -
    Import function "A\\c" @1
      String "d" @1
)");
}

TEST(Parse, SkipsByteOrderMarkAndShebang) {
  EXPECT_EQ(tree_of("\xEF\xBB\xBF#!/bin/minphp\r\n<?php __halt_compiler(); data", SourceKind::File),
            "List @1\n  HaltCompiler 42 @2\n");
}

TEST(Parse, DecodesEscapes) {
  EXPECT_EQ(string_value(R"('a\'\\\n')"), R"(a'\\n)");
  EXPECT_EQ(string_value(R"(b"\x41\101\$\"\e\q\x\u")"), "AA$\"\x1b\\q\\x\\u");
  EXPECT_EQ(string_value(R"("\u{41}\u{e9}\u{20ac}\u{1F600}")"), "A\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80");
  EXPECT_EQ(string_value(R"("\u{}")"), "Invalid UTF-8 codepoint escape sequence");
  EXPECT_EQ(string_value(R"("\u{110000}")"), "Invalid UTF-8 codepoint escape sequence: Codepoint too large");
}

TEST(Parse, RemovesTheIndentationOfHeredocs) {
  EXPECT_EQ(string_value("<<<A\n   a\\t\\\"\n\n  AB\n  A"), " a\t\\\"\n\nAB");
  EXPECT_EQ(string_value("<<<'A'\r\n\t$a\\t\r\n\tb\r\n\tA"), "$a\\t\r\nb");
  EXPECT_EQ(messages_of("<<<A\n  a\n b\n  A;"),
            "3: Invalid body indentation level (expecting an indentation level of at least 2)");
  EXPECT_EQ(messages_of("<<<A\n\ta\n A;"), "2: Invalid indentation - tabs and spaces cannot be mixed");
}

TEST(Parse, ReadsFloatsOfAnySize) {
  EXPECT_EQ(float_value("1_0.2_5e1"), 102.5);
  EXPECT_EQ(float_value("0xFFFFFFFFFFFFFFFF"), 18446744073709551616.0);
  EXPECT_EQ(float_value("5e-324"), 5e-324);
  EXPECT_EQ(float_value("1000e-999"), 0.0);
  EXPECT_TRUE(std::isinf(float_value("0.001e999")));
}

TEST(Parse, SyntaxErrorsUsePhpsWords) {
  EXPECT_EQ(messages_of("echo 1\necho 2;"), R"(2: syntax error, unexpected token "echo", expecting "," or ";")");
  EXPECT_EQ(messages_of("class 'a' {}"),
            R"(1: syntax error, unexpected single-quoted string "a", expecting identifier)");
  EXPECT_EQ(messages_of("1 +"), "1: syntax error, unexpected end of file");
  EXPECT_EQ(messages_of("1 < 2 < 3;"), R"(1: syntax error, unexpected token "<")");
  EXPECT_EQ(messages_of("\x01"), "1: syntax error, unexpected character 0x01, expecting end of file");
}

TEST(Parse, ErrorsHaveAColumn) { EXPECT_EQ(parse("1;\n  f(1 2);", SourceKind::Code).messages.at(0).column, 7U); }

TEST(Parse, ReportsFaultyTokens) {
  EXPECT_EQ(messages_of("f(\n]"), "2: Unclosed '(' on line 1 does not match ']'");
  EXPECT_EQ(messages_of("{"), "1: Unclosed '{'");
  EXPECT_EQ(messages_of("}"), "1: Unmatched '}'");
  EXPECT_EQ(messages_of("\n/*/\n"), "2: Unterminated comment starting line 2");
  EXPECT_EQ(messages_of("089;"), "1: Invalid numeric literal");
}

TEST(Parse, ChecksModifiers) {
  EXPECT_EQ(messages_of("class A { public private $a; }"), "1: Multiple access type modifiers are not allowed");
  EXPECT_EQ(messages_of("class A { static const A = 1; }"), "1: Cannot use the static modifier on a class constant");
  EXPECT_EQ(messages_of("final abstract class A {}"), "1: Cannot use the final modifier on an abstract class");
  EXPECT_EQ(parse("new final class {};", SourceKind::Code).messages.at(0).kind, SourceMessage::Kind::CompileError);
}

TEST(Parse, DeprecationsOfTheLexerComeFirstAndSurviveASyntaxError) {
  const std::string cast = "2: Non-canonical cast (integer) is deprecated, use the (int) cast instead\n";
  EXPECT_EQ(messages_of("`a`;\n(integer) 1;"),
            cast + "1: The backtick (`) operator is deprecated, use shell_exec() instead");
  EXPECT_EQ(messages_of("`a`;\n(integer);"), cast + "2: syntax error, unexpected token \";\"");
}

TEST(Parse, TakesLongListsAndChains) {
  const std::string array = '[' + repeated("1,", 200'000) + "];";
  EXPECT_EQ(parse(array, SourceKind::Code).root->child(0)->children().size(), 200'000U);
  EXPECT_NE(parse("$a" + repeated(" . $b", 20'000) + ";", SourceKind::Code).root, nullptr);
}

TEST(Parse, RefusesAbsurdNesting) {
  EXPECT_EQ(messages_of(repeated("(", 5000) + '1' + repeated(")", 5000) + ';'), "");
  EXPECT_EQ(messages_of(repeated("(", 100'000)), "1: Code is nested too deeply");
}

}  // namespace
}  // namespace minphp
