// The parser's loop
//
// Bison works out an LALR(1) automaton from parser.y, and tables.m4 writes it as a `Grammar`: tables, and a function
// with the rules' actions. This runs it. In each state the next token chooses between *shifting*, which pushes the
// token and a new state, and *reducing* by a rule, which replaces the rule's symbols on the stack by one. The state
// that then follows, the *goto*, depends on that symbol and on the state beneath it. Most states have a default rule
// for all tokens that they do not list, and one that lists none reduces without reading a token.
//
// The steps are those of Bison's own loop, but cheaper. A token takes about four reductions, of which most have no
// action and only rename the symbol on top, as from `variable` to `expression`. So the tables are rearranged while
// compiling to give all that a default reduction needs in one load, and values stay where they are on the stack. For
// the actions this means that $$ is the same place as $1. There is no recovery: the first error ends the parse.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <vector>

#include "grammar/syntax_error.h"
#include "grammar/token_stream.h"

namespace minphp {

struct ParserEntry {
  ParserValue value;
  std::ptrdiff_t state;
};

// Starts on the native stack, and moves off it for deeply nested code.
class ParserStack {
 public:
  [[nodiscard]] ParserEntry* bottom() { return first_.data(); }
  [[nodiscard]] bool is_full_at(const ParserEntry* top) const { return top == last_; }
  // Gives the new place of the top of a full stack, or null if it may not grow.
  [[gnu::noinline]] ParserEntry* grow() {
    if (deep_) return nullptr;
    deep_ = std::make_unique_for_overwrite<ParserEntry[]>(deepest);
    last_ = &deep_[deepest - 1];
    return std::ranges::copy(first_, deep_.get()).out - 1;
  }

 private:
  static constexpr std::size_t deepest = 20000;  // twice PHP's depth

  std::array<ParserEntry, 128> first_;
  std::unique_ptr<ParserEntry[]> deep_;
  const ParserEntry* last_ = &first_.back();
};

template <typename Grammar>
class Automaton {
 public:
  // Gives the value of the start symbol, or null after an error.
  static Node* run(TokenStream& tokens, TreeBuilder& tree) {
    ParserStack stack;
    ParserEntry* top = stack.bottom();
    std::ptrdiff_t state = 0;
    std::ptrdiff_t terminal = unread;
    for (;;) {
      top->state = state;
      if (stack.is_full_at(top) && (top = stack.grow()) == nullptr) [[unlikely]] {
        tree.parse_error("Code is nested too deeply", tree.position());
        return nullptr;
      }
      const Reduction* reduction = &states[state].by_default;
      if (const std::ptrdiff_t row = states[state].action_row; row != Grammar::no_row) {
        if (terminal == unread) {
          terminal = terminal_of(tokens.next());
          if (tree.failed()) return nullptr;
        }
        if (const Cell cell = cell_at(row, terminal); cell.column == terminal) {
          if (cell.value > 0) {
            tokens.give_value((++top)->value);
            state = cell.value;
            terminal = unread;
            continue;
          }
          reduction = &reductions[cell.value == Grammar::forbidden ? no_rule : -cell.value];
        }
      }
      if (reduction->step == Step::Rename) {
        --top;
      } else if (reduction->step != Step::Stop) {
        ParserEntry* const last = top;
        top -= reduction->length;
        if (reduction->step == Step::Act) Grammar::act(reduction->rule, top[1].value, last, tokens, tree);
      } else {
        return state == Grammar::final_state ? top[-1].value.node : refuse(state, tokens, tree);
      }
      const Cell cell = cell_at(reduction->goto_row, top->state);
      state = cell.column == top->state ? cell.value : reduction->default_goto;
      ++top;
    }
  }

 private:
  static constexpr int unread = -1;
  static constexpr int no_rule = 0;
  static constexpr int accepting_rule = 1;
  static constexpr int state_count = std::size(Grammar::action_rows);

  enum class Step : std::uint8_t {
    Rename,  // a rule of one symbol and no action
    Pop,     // any other without an action
    Act,
    Stop,  // at an error, or at the end
  };
  struct Reduction {
    std::int16_t rule;
    std::int16_t goto_row;
    std::int16_t default_goto;
    std::uint8_t length;
    Step step;
  };
  struct State {
    std::int16_t action_row;
    Reduction by_default;
  };
  // Bison lays the sparse rows of all states and symbols over each other. A cell is a row's if it has the column that
  // was asked for. An action is a state to shift to, or a negated rule.
  struct Cell {
    std::int16_t column = -1;
    std::int16_t value = 0;
  };

  static constexpr auto reductions = [] {
    std::array<Reduction, std::size(Grammar::rule_lengths)> all{};
    all[no_rule].step = all[accepting_rule].step = Step::Stop;
    for (std::size_t rule = accepting_rule + 1; rule < all.size(); ++rule) {
      const int symbol = Grammar::rule_symbols[rule] - Grammar::terminal_count;
      const auto length = static_cast<std::uint8_t>(Grammar::rule_lengths[rule]);
      all[rule] = {static_cast<std::int16_t>(rule), Grammar::goto_rows[symbol], Grammar::default_gotos[symbol], length,
                   length == 1 ? Step::Rename : Step::Pop};
    }
    for (const int rule : Grammar::rules_with_actions) all[rule].step = Step::Act;
    return all;
  }();

  static constexpr auto states = [] {
    std::array<State, state_count> all{};
    for (int state = 0; state < state_count; ++state)
      all[state] = {Grammar::action_rows[state], reductions[Grammar::default_rules[state]]};
    return all;
  }();

  // Empty cells at both ends spare each look-up a test of its bounds.
  static constexpr int cells_before = -Grammar::no_row;
  static constexpr auto cells = [] {
    std::array<Cell, cells_before + std::size(Grammar::cells) + state_count> all{};
    for (std::size_t i = 0; i < std::size(Grammar::cells); ++i)
      all[cells_before + i] = {Grammar::cell_columns[i], Grammar::cells[i]};
    return all;
  }();
  static_assert(std::ranges::min(Grammar::goto_rows) >= Grammar::no_row && Grammar::terminal_count <= state_count);

  static Cell cell_at(std::ptrdiff_t row, std::ptrdiff_t column) { return cells[cells_before + row + column]; }
  static int terminal_of(TokenKind kind) { return Grammar::terminal_of_token[static_cast<std::size_t>(kind)]; }

  [[gnu::noinline]] static Node* refuse(std::ptrdiff_t state, const TokenStream& tokens, TreeBuilder& tree) {
    std::vector<TokenKind> expected;
    const int row = states[state].action_row;
    for (std::size_t number = 0; number < std::size(Grammar::terminal_of_token); ++number) {
      const auto kind = static_cast<TokenKind>(number);
      const Cell cell = cell_at(row, terminal_of(kind));
      if (cell.column == terminal_of(kind) && cell.value != Grammar::forbidden) expected.push_back(kind);
    }
    if (expected.size() > most_expected_tokens) expected.clear();
    tree.parse_error(describe_syntax_error(tokens.last(), std::move(expected)), tree.position());
    return nullptr;
  }
};

}  // namespace minphp
