#include "tests/support/phpt.h"

#include <gtest/gtest.h>

#include "tests/support/process.h"

namespace minphp::test {
namespace {

Phpt expecting(const std::string& section) { return Phpt::parse("--TEST--\nt\n--FILE--\n<?php\n" + section); }

TEST(Phpt, ReadsSettingsAndScript) {
  const Phpt test = expecting("--INI--\na = 1\nb=x y\n--EXPECT--\n");
  EXPECT_EQ(test.settings, (std::vector<std::string>{"a=1", "b=x y"}));
  EXPECT_EQ(test.script, "<?php\n");
}

TEST(Phpt, ExpectIsLiteral) {
  EXPECT_TRUE(expecting("--EXPECT--\n%d\nb\n").accepts("\n%d\r\nb"));
  EXPECT_FALSE(expecting("--EXPECT--\n%d\n").accepts("1"));
}

TEST(Phpt, ExpectfMatchesTheWholeOutput) {
  const Phpt test = expecting("--EXPECTF--\n(%d) %s %r(a|b)%r %f.\n");
  EXPECT_TRUE(test.accepts("(12) any text b -1.5E+3."));
  EXPECT_FALSE(test.accepts("(12) two\nlines b 1."));
  EXPECT_FALSE(test.accepts("(12) text b 1. more"));
}

TEST(Phpt, RefusesMissingAndUnknownSections) {
  EXPECT_THROW(expecting(""), std::runtime_error);
  EXPECT_THROW(expecting("--SKIPIF--\n--EXPECT--\n"), std::runtime_error);
}

TEST(Process, GivesOutputAndStatus) {
  const ProcessResult result = run_process({"/bin/sh", "-c", "cat; pwd >&2; exit 3"}, "in ", "/");
  EXPECT_EQ(result.output, "in /\n");
  EXPECT_EQ(result.status, 3);
}

}  // namespace
}  // namespace minphp::test
