// The translator: from bytecode and its profile to the IR. It has all of the JIT's knowledge of PHP.
//
// state.h explains what it leaves out, and translator.h how it goes about its work.
#pragma once

#include "vm/jit/cache/code_cache.h"

namespace minphp::jit {

struct Translation {
  ir::Graph graph;
  // The exit with the number n in the graph is the region's n - 1. Its steps still name the exit's values by position.
  std::unique_ptr<Region> region;
  std::vector<const bool*> assumptions;  // flags that the code takes to be false
};

struct TranslationOptions {
  // Everything stays in memory between instructions. It is for what has needed too many registers, or too many tries.
  bool is_frugal = false;
  // It inlines little, and keeps nothing in registers around a loop that makes calls, which saves it a second try.
  bool is_hasty = false;
  bool stays_small = false;       // it stops inlining once it has taken about a millisecond's worth of nodes
  bool takes_every_exit = false;  // once each, for stress tests
  // If it is given, the code counts there how often it calls a handler, by instruction and place.
  std::map<std::string, std::uint64_t>* handler_counts = nullptr;
};

// `frame` is about to go on at the entry. Its values serve as samples.
Translation translate(Vm& vm, CodeCache& cache, Entry& entry, const Frame& frame, TranslationOptions options);

}  // namespace minphp::jit
