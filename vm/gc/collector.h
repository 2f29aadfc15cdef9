// The cycle collector
//
// Counting frees everything but cycles. Those are found by trial deletion: take a set of arrays, objects and
// references, subtract the counts that they hold of each other, and whatever is then reached from nothing that still
// has a count is garbage. That is sound for any set, so the work lies in choosing a small one that holds the garbage.
//
// - A young collection takes the objects and references that were made since the last collection, and what is young
//   behind them. Their tables know which those are, so young things cost nothing as they are counted or freed.
// - What survives is Watched. When it next loses an owner it becomes a Suspect, and so does a survivor that points at
//   something older, which the young collection could not follow.
// - A full collection takes the young, the suspects, and all that they reach. It finds every cycle. As that may be much
//   live data, the next one waits until the heap, or the number of suspects, has grown in proportion.
// - A slice is for a host that has only a moment. It takes some of the suspects, and follows their edges only so far.
//   Whatever holds an edge that it has not followed stays a suspect.
//
// A young array is on no list, though it may be the last way into a cycle. But every cycle is closed by a write to an
// object or a reference, which is young or becomes a suspect when the writer lets go of it, so a collection passes
// through the whole cycle and leaves its arrays Watched. See suspect_before_writing() for the one writer without a
// count.
#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/engine/vm.h"

namespace minphp {

// collect_cycles(), the full collection, is declared in vm/engine/upcalls.h.
// For when the heap has passed its watermark: a young collection, or a full one if that is due.
void collect_as_planned(Vm& vm);
// For the host: a full collection if that should end by the deadline, and else slices until then. It gives the number
// of arrays and objects that it has freed.
std::size_t collect_until(Vm& vm, std::int64_t deadline);
// From now on the watermark is as high as is safe.
void postpone_collections(Vm& vm);
// Sets the watermark, as for a heap that has just been collected.
void plan_collection(Vm& vm);
// How many things the next full collection would start from.
std::size_t count_suspects(const Vm& vm);

}  // namespace minphp
