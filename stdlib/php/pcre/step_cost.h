// What one step of a pattern can cost
//
// A match cannot be stopped from outside. PCRE2 offers a limit on its steps, which is free, and callouts, which cost
// as much as matching ten characters. But a step is not a fixed amount of work: a greedy repeat can scan the whole
// subject in one, and machine code counts no step for a plain alternative, so that (a|a)(a|a)... doubles its work with
// each group. Reading the pattern tells how much a step can hide, and where callouts must stand so that it hides
// little.
#pragma once

#include <string>
#include <string_view>

namespace minphp {

// In items tried, each of which is about one comparison.
struct StepCost {
  double per_byte = 1;  // for each byte that a scan passes
  double fixed = 0;     // apart from scans; infinite if the pattern could not be read
  double watched = 0;   // between two steps or callouts when the costly items are watched, apart from one scan
  // The callout for each start stands after a first item such as \w+, and then each character that the item gives back
  // is a step, even where PCRE2 would otherwise have passed over it.
  bool has_leading_run = false;
};

// `source` must have compiled with these options.
StepCost step_cost(std::string_view source, bool is_extended, bool is_ungreedy);

struct Callouts {
  bool at_starts;        // for each starting point that costs more than a few comparisons
  bool at_costly_items;  // a lazy repeat, which counts a step for each character, is not among them
};
std::string with_callouts(std::string_view source, bool is_extended, bool is_ungreedy, Callouts wanted);

}  // namespace minphp
