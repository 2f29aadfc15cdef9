#include "fuzz/source_mutator.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <random>
#include <vector>

namespace minphp::fuzz {
namespace {

using Pieces = std::vector<std::string_view>;

// In these, @ stands for one of the script's variables.
// clang-format off
constexpr std::array edge_values{
    "null", "true", "0", "-1", "64", "65536", "2147483648", "PHP_INT_MAX", "PHP_INT_MIN", "0.5", "-0.0", "1e308", "NAN",
    "''", "'0'", "'1e3'", "\"\\0\"", "\"\\xff\"", "str_repeat('a', 5000)", "[]", "[[1], 'a' => @]", "range(0, 99)",
    "new stdClass", "$this", "$GLOBALS", "@", "@[0]", "@[]", "@->a", "@()", "@++", "(@ = null)", "(@ = [@])", "(@ =& @)",
    "(@ .= @)", "...@", "(clone @)", "(yield @)", "(yield from @)", "(array) @", "(object) @", "\"@ @\"",
    "Fiber::suspend(@)", "(throw new Exception)", "(fn() => @)", "(function () use (&@) { @ = null; })",
    "(function () { yield 1; yield 2; })()", "unserialize(serialize(@))",
    "(new class(@) { function __construct(public &$a) {} function __toString() { $this->a = 0; return 'a'; } })",
    "(new class(@) { function __construct(public &$a) {} function __destruct() { $this->a = 0; } })"};
constexpr std::array edge_statements{
    "unset(@);", "@ = null;", "@ = &@;", "@[] = &@;", "@->a = @;", "@ = clone @;", "yield @;", "return @;", "exit;",
    "global @;", "static @;", "throw new Exception;", "gc_collect_cycles();", "var_dump(@, @ == @);",
    "debug_print_backtrace();", "Fiber::suspend();", "usleep(1);", "foreach (@ as @ => &@)", "foreach (@ as @)",
    "for ($n = 0; $n < 300; $n++)", "go(function () use (&@) { usleep(1); @ = null; });",
    "set_error_handler(function () use (&@) { @ = null; });", "set_error_handler(fn() => throw new Exception);",
    "set_error_handler(fn() => usleep(1));", "ob_start(function () use (&@) { @ = null; }, 1);"};
// And # for a statement.
constexpr std::array wrappers{
    "try {\n#} catch (Throwable $e) {\n}\n", "try {\n#} finally {\n@ = null;\n}\n", "go(function () use (&@) {\n#});\n",
    "(new Fiber(function () use (&@) {\n#}))->start();\n", "for ($turn = 0; $turn < 9; $turn++) {\n#}\n"};
// clang-format on

enum class Kind : std::uint8_t { Variable, Literal, Member, Function, Name, Operator, Other };

struct Word {
  Kind kind;
  std::string_view text;
};

bool is_in_name(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }
bool is_in_operator(char letter) { return std::string_view("+-*/%.&|^<>=!?").find(letter) != std::string_view::npos; }

// Roughly, and without the engine's lexer, whose branches would count as the input's.
Word first_word(std::string_view text, std::string_view before) {
  const auto run_of = [&](auto belongs) {
    return text.substr(0, std::find_if_not(text.begin() + 1, text.end(), belongs) - text.begin());
  };
  const char first = text[0];
  if (first == '$') return {Kind::Variable, run_of(is_in_name)};
  if (first >= '0' && first <= '9') return {Kind::Literal, run_of(is_in_name)};
  if (first == '\'' || first == '"') {
    const std::size_t end = text.find_first_of(std::string{first, '\n'}, 1);
    if (end != std::string_view::npos && text[end] == first) return {Kind::Literal, text.substr(0, end + 1)};
  }
  if (is_in_operator(first) && before == " ") return {Kind::Operator, run_of(is_in_operator)};
  if (!is_in_name(first)) return {Kind::Other, text.substr(0, 1)};
  const std::string_view name = run_of(is_in_name);
  if (before == ">" || before == ":") return {Kind::Member, name};
  return {text.substr(name.size()).starts_with('(') ? Kind::Function : Kind::Name, name};
}

Pieces words_of(std::string_view text, Kind kind) {
  Pieces words;
  for (std::string_view before; !text.empty(); text.remove_prefix(before.size())) {
    const Word word = first_word(text, before);
    if (word.kind == kind) words.push_back(word.text);
    before = word.text;
  }
  return words;
}

// The runs of lines that end a statement and close what they open, at any depth.
Pieces statements_of(std::string_view text) {
  Pieces statements;
  std::vector<std::size_t> starts{text.find('\n') + 1};
  for (std::size_t at = starts[0]; at + 1 < text.size(); ++at) {
    if (text[at] == '{') starts.push_back(at + (text[at + 1] == '\n' ? 2 : 1));
    if (text[at] == '}' && starts.size() > 1) starts.pop_back();
    if ((text[at] != ';' && text[at] != '}') || text[at + 1] != '\n') continue;
    statements.push_back(text.substr(starts.back(), at + 2 - starts.back()));
    starts.back() = at + 2;
  }
  return statements;
}

class Mutator {
 public:
  Mutator(std::string_view source, std::string_view donor, unsigned seed)
      : source_(source), donor_(donor), random_(seed) {}

  std::string mutate() {
    const std::string_view statement = pick(statements_of(source_));
    switch (below(10)) {
      case 0:
        return replace(statement, "");
      case 1:
      case 2:
        return replace(statement.substr(0, 0), pick(statements_of(donor_)));
      case 3:
        return replace(statement.substr(0, 0), fill(pick(edge_statements)) + "\n");
      case 4:
        return replace(statement, wrap(statement));
      case 5:
      case 6:
        return replace(pick(words_of(source_, below(3) == 0 ? Kind::Variable : Kind::Literal)),
                       fill(pick(edge_values)));
      default:
        const auto kind = static_cast<Kind>(below(static_cast<std::size_t>(Kind::Other)));
        return replace(pick(words_of(source_, kind)), pick(words_of(donor_, kind)));
    }
  }

  std::size_t below(std::size_t end) { return random_() % end; }

 private:
  template <typename Choices>
  std::string_view pick(const Choices& choices) {
    return choices.empty() ? std::string_view() : choices[below(choices.size())];
  }

  std::string fill(std::string_view pattern) {
    const Pieces variables = words_of(source_, Kind::Variable);
    std::string text;
    for (const char letter : pattern) text += letter == '@' ? pick(variables) : std::string_view(&letter, 1);
    return text;
  }

  std::string wrap(std::string_view statement) {
    const std::string wrapper = fill(pick(wrappers));
    const std::size_t gap = wrapper.find('#');
    return wrapper.substr(0, gap).append(statement) + wrapper.substr(gap + 1);
  }

  // `part` is a view of the source, or of nothing.
  [[nodiscard]] std::string replace(std::string_view part, std::string_view text) const {
    std::string changed(source_);
    return part.data() == nullptr ? changed : changed.replace(part.data() - source_.data(), part.size(), text);
  }

  std::string_view source_;
  std::string_view donor_;
  std::minstd_rand random_;
};

}  // namespace

std::string mutate_source(std::string_view input, std::string_view donor, unsigned seed) {
  Mutator mutator(input.substr(0, input.size() - 1), donor, seed);
  const char mode = mutator.below(4) == 0 ? static_cast<char>(mutator.below(256)) : input.back();
  return mutator.mutate() + mode;
}

}  // namespace minphp::fuzz
