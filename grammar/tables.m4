# A skeleton for Bison that writes no parser, only its parts: the tables, as constants, and the actions, as one
# function. grammar/automaton.h runs them. Bison's data/README.md describes the macros.

m4_include(b4_skeletonsdir/[c.m4])

# $$ and $N. `top` is the stack's entry for the last symbol of the rule.
m4_define([b4_lhs_value], [b4_symbol_value([result], [$1], [$2])])
m4_define([b4_rhs_value], [b4_symbol_value([top@{b4_subtract([$2], [$1])@}.value], [$3], [$4])])

# minphp_table(NAME, NUMBERS)
m4_define([minphp_table], [[  static constexpr std::int16_t $1@{@} = {
]$2[
  };]])

b4_output_begin([b4_parser_file_name])
b4_percent_code_get[
namespace {

struct Grammar {
  static constexpr int final_state = ]b4_final_state_number[;
  static constexpr int terminal_count = ]b4_tokens_number[;
  static constexpr int no_row = ]b4_pact_ninf[;
  static constexpr int forbidden = ]b4_table_ninf[;
]minphp_table([terminal_of_token], [b4_translate])[
]minphp_table([action_rows], [b4_pact])[
]minphp_table([default_rules], [b4_defact])[
]minphp_table([goto_rows], [b4_pgoto])[
]minphp_table([default_gotos], [b4_defgoto])[
]minphp_table([cells], [b4_table])[
]minphp_table([cell_columns], [b4_check])[
]minphp_table([rule_symbols], [b4_r1])[
]minphp_table([rule_lengths], [b4_r2])[
]m4_pushdef([b4_case], [$1,])dnl
minphp_table([rules_with_actions], [b4_actions])dnl
m4_popdef([b4_case])[

  @{@{gnu::always_inline@}@} static void act(int rule, ParserValue& result, ParserEntry* top, TokenStream& tokens,
                                         TreeBuilder& tree) {
    switch (rule) {
]b4_user_actions[
      default:
        __builtin_unreachable();
    }
  }
};

}  // namespace
]b4_epilogue
b4_output_end
