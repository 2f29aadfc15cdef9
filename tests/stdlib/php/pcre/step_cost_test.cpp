#include "stdlib/php/pcre/step_cost.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "stdlib/php/pcre/state.h"

namespace minphp {
namespace {

std::string watched(std::string_view source, bool is_extended = false, bool is_ungreedy = false) {
  return with_callouts(source, is_extended, is_ungreedy, {.at_starts = false, .at_costly_items = true});
}

std::string watched_at_starts(std::string_view source) {
  return with_callouts(source, false, false, {.at_starts = true, .at_costly_items = false});
}

TEST(StepCost, GreedyRepeatsAreWatchedAndLazyOnesAreNot) {
  EXPECT_EQ(watched("<a[^>]*>(.*?)</a>"), "<a(?C)[^>]*>(.*?)</a>");
  EXPECT_EQ(watched("a*b*?c*+", false, true), "a*(?C)b*?(?C)c*+");
  EXPECT_EQ(watched("(?:(?U)a*)b*"), "(?:(?U)a*)(?C)b*");
  EXPECT_EQ(watched("a * # b*\n c* ?", true), "(?C)a * # b*\n c* ?");
  EXPECT_EQ(watched(R"([*\]+]\Q*\E\p{L}+)"), R"([*\]+]\Q*\E(?C)\p{L}+)");
}

TEST(StepCost, EachRoundOfAGroupAndEachReferenceIsWatched) {
  EXPECT_EQ(watched("(a|b)*+\\1(?<=c)"), "(a(?C)|b(?C))*+(?C)\\1(?C)(?<=c)");
}

TEST(StepCost, TheCalloutForStartsFollowsSettingsAndALeadingRun) {
  EXPECT_EQ(watched_at_starts("(*UTF)ab"), "(*UTF)(?C)ab");
  EXPECT_EQ(watched_at_starts("\\b(\\w+)@|x"), "\\b(\\w+(?C))@|(?C)x");
  EXPECT_EQ(watched_at_starts("(\\w+|y)?@|x"), "(?C)(\\w+|y)?@|x");
}

TEST(StepCost, AlternativesInARowMultiply) {
  EXPECT_LT(step_cost("one|two|three|four|five|six", false, false).fixed, 30);
  EXPECT_GT(step_cost("(a|a){20}b", false, false).fixed, 1 << 20);
  EXPECT_GT(step_cost("(a(?1)(|)|b)", false, false).fixed, 1 << 20);
  EXPECT_GT(step_cost("(?:(a|a)(?!ba*)){20}", false, false).fixed, 1 << 20);
  EXPECT_LT(step_cost("(a|a)\\s*(a|a)\\s*(a|a)\\s*(a|a)\\s*(a|a)\\s*(a|a)", false, false).fixed, 50);
}

using Code = PcreHandle<pcre2_code, pcre2_code_free>;

Code compile(const std::string& source, std::uint32_t options) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  return Code(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(source.data()), source.size(), options, &error, &offset, nullptr));
}

std::vector<PCRE2_SIZE> offsets_of(const Code& code, std::string_view subject) {
  const PcreHandle<pcre2_match_data, pcre2_match_data_free> data(
      pcre2_match_data_create_from_pattern(code.get(), nullptr));
  const int groups =
      pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(subject.data()), subject.size(), 0, 0, data.get(), nullptr);
  const PCRE2_SIZE* const offsets = pcre2_get_ovector_pointer(data.get());
  return {offsets, offsets + (2 * std::max(groups, 0))};
}

// One that has landed in a class, a comment or a quotation is not counted.
std::size_t callouts_in(const Code& code) {
  std::size_t count = 0;
  pcre2_callout_enumerate(
      code.get(),
      [](pcre2_callout_enumerate_block* /*block*/, void* total) {
        return ++*static_cast<std::size_t*>(total) == 0 ? 1 : 0;
      },
      &count);
  return count;
}

TEST(StepCost, CalloutsChangeNoMatchOfARandomPattern) {
  static constexpr std::string_view pieces[] = {"a",          "b",        "é",        " ",      "#",
                                                "\n",         ".",        "1",        "}",      "{",
                                                "]",          "[",        "^",        "$",      "|",
                                                "|",          "*",        "+",        "?",      "*",
                                                "+",          "{2}",      "{1,}",     "{,2}",   "(",
                                                "(",          ")",        ")",        ")",      ")",
                                                "(?:",        "(?|",      "(?>",      "(?=",    "(?!",
                                                "(?<=",       "(?<n>",    "(?P<m>",   "(?'o'",  "(?(1)",
                                                "(?(?=a)",    "(?(?<=a)", "(?i)",     "(?x)",   "(?-x:",
                                                "(?U)",       "(?#a*)",   "(?1)",     "(?P=m)", "(*pla:",
                                                "(*MARK:a|)", "\\w",      "\\b",      "\\1",    "\\g{1}",
                                                "\\g-1",      "\\g<1>",   "\\k<n>",   "\\x61",  "\\x{61}",
                                                "\\141",      "\\0",      "\\o{141}", "\\pL",   "\\p{L}",
                                                "\\N",        "\\X",      "\\c(",     "\\(",    "\\é",
                                                "\\Q",        "\\E",      "[ab]",     "[^]a]",  "[[:alpha:]|]",
                                                "[\\]*]"};
  std::mt19937 random(1);
  int compiled = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string source;
    for (auto left = 1 + (random() % 7); left > 0; --left) source += pieces[random() % std::size(pieces)];
    const std::uint32_t options = random() & (PCRE2_EXTENDED | PCRE2_UNGREEDY | PCRE2_UTF);
    const bool is_extended = (options & PCRE2_EXTENDED) != 0;
    const bool is_ungreedy = (options & PCRE2_UNGREEDY) != 0;
    const Code plain = compile(source, options);
    if (plain == nullptr || std::isinf(step_cost(source, is_extended, is_ungreedy).fixed)) continue;
    ++compiled;
    const std::string text =
        with_callouts(source, is_extended, is_ungreedy, {.at_starts = true, .at_costly_items = true});
    const Code code = compile(text, options);
    ASSERT_NE(code, nullptr) << text;
    const bool ends_in_comment = text.ends_with("(?C)") && source.find('#') != std::string::npos;
    EXPECT_GE(callouts_in(code) + (ends_in_comment ? 1 : 0), (text.size() - source.size()) / 4) << text;
    for (const std::string_view subject : {"aab ab1}éé", "é#a\n{,2}]b"}) {
      ASSERT_EQ(offsets_of(code, subject), offsets_of(plain, subject)) << text;
    }
  }
  EXPECT_GT(compiled, 1000);
}

}  // namespace
}  // namespace minphp
