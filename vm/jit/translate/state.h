// What the translator knows at one point of a region
//
// The translator runs the bytecode on *data* instead of values: a datum is the IR nodes of a value's tag and payload,
// with all that is known of it. It writes nothing to memory and changes no count until it must. That one habit gives
// most of the JIT's gains:
//
// - **Variables live in registers.** A slot is *cached* if it has a datum, and *dirty* if memory lacks that.
// - **Calls are inlined.** A callee's frame is only more slots. It is pushed when something must see the stack.
// - **Counts are left alone.** A copy is *borrowed*: it stands for a count that has not been added. It gets that before
//   anything could free the value, or ask whether it is shared. Most copies are dropped before then, at no cost.
// - **Allocations go.** A new object, closure, generator or small array is a *virtual thing*, which is only its slots,
//   until it is stored in memory. An object still takes its id, so that scripts see the ids that PHP gives.
// - **Generators are fused.** A generator that exists already can be *tracked* in the same way. Where it has stopped is
//   then part of the state, so resuming it and yielding emit no code at all.
//
// An exit records the state, and the runtime does there what the translator has put off; see vm/jit/cache/region.h.
#pragma once

#include <absl/container/inlined_vector.h>

#include "vm/jit/cache/layout.h"
#include "vm/jit/cache/region.h"
#include "vm/jit/ir/builder.h"

namespace minphp::jit {

using ir::Id;

// Where a Value in memory may lie. Two in different areas are never the same.
enum class Area : std::uint8_t { Frame, Element, Reference, Global, FirstProperty, Unknown = FirstProperty + 16 };
constexpr Area area_of_property(std::uint32_t slot) {
  return Area(static_cast<unsigned>(Area::FirstProperty) + (slot % 16));
}

namespace areas {

using ir::Areas;

inline constexpr Areas all_values = (Areas{1} << (2 * static_cast<unsigned>(Area::Unknown))) - 1;
constexpr Areas of(Area area) {
  return area == Area::Unknown ? all_values : Areas{3} << (2 * static_cast<unsigned>(area));
}
// Replacing a number by another of its type changes only the first of these, and so leaves tags and pointers alone.
constexpr Areas numbers_in(Area area) { return of(area) & 0x5555'5555'5555'5555; }
constexpr Areas tags_in(Area area) { return of(area) & ~numbers_in(area); }

inline constexpr Areas array_headers = all_values + 1;  // and keys
inline constexpr Areas strings = array_headers << 1;
inline constexpr Areas counts = array_headers << 2;
inline constexpr Areas allocator = array_headers << 3;
inline constexpr Areas stack = array_headers << 4;
inline constexpr Areas frame_headers = array_headers << 5;  // and the state of generators
inline constexpr Areas object_headers = array_headers << 6;
// What only C++ code changes, such as settings, method slots and assumptions.
inline constexpr Areas tables = array_headers << 7;
inline constexpr Areas steps = array_headers << 8;
inline constexpr Areas scratch = ir::volatile_area;

}  // namespace areas

// A guess at which closure or generator a value is, and at what that holds. A profile cannot tell the stages of a
// pipeline apart when they run the same function. The values that are there when the region is compiled can.
struct Likeness {
  Function* function = nullptr;
  std::vector<const Likeness*> slots;  // numbered as a Thing's
};

// The number of a thing in State::things, or 0 for none.
using ThingId = std::uint8_t;

struct Datum {
  bool operator==(const Datum&) const = default;
  [[nodiscard]] bool is(Types some) const { return types::are_within(types, some); }
  [[nodiscard]] bool may_be(Types some) const { return (types & some) != 0; }
  [[nodiscard]] bool is_owner() const { return !is_borrowed && may_be(types::counted); }

  Id tag = 0;
  Id payload = 0;  // a float node only if it is known to be a float; 0 for a virtual thing
  Types types = types::any;
  Id proof = 0;  // the check that has last taught something about it
  bool is_borrowed = false;
  bool has_exact_class = false;
  bool is_object_id = false;  // among the dropped: the payload is the id of a thing that has gone
  ThingId thing = 0;
  Area area = Area::Unknown;     // that a place points into
  const Class* klass = nullptr;  // if it is an object, it is an instance of this
  const Likeness* likeness = nullptr;
};

struct Slot : Datum {
  bool operator==(const Slot&) const = default;
  [[nodiscard]] bool is_cached() const { return tag != 0; }

  Id extra = 0;               // of a walk or a callee, once it is known
  Types stored = types::any;  // while it is dirty: the tags that memory may have
  bool is_dirty = false;
  bool is_extra_dirty = false;
};

// A frame, or an object or array whose slots the translator has.
struct Thing {
  enum class Kind : std::uint8_t { Gone, Call, Generator, Object, Closure, Array };
  // How much of a frame's header memory lacks, besides the `pc`.
  enum class Unstored : std::uint8_t { Nothing, Status, All };
  // A frame's slots are numbered as in profile.h. A generator has these more, and a closure has its receiver first.
  enum GeneratorSlot : std::uint8_t {
    Value,
    Key,
    Result,
    LastKey,
    IsPastFirstYield,
    Hold,  // the count that a call of its method keeps, which is in no slot of the interpreter's
    GeneratorSlotCount,
  };

  [[nodiscard]] bool is_frame() const { return kind == Kind::Call || kind == Kind::Generator; }
  [[nodiscard]] bool is_virtual() const { return address == 0 && kind != Kind::Gone; }
  [[nodiscard]] std::uint32_t slot_of(GeneratorSlot which) const { return first + size - GeneratorSlotCount + which; }
  // From `address`.
  [[nodiscard]] std::int32_t frame_offset() const { return kind == Kind::Generator ? sizeof(Object) : 0; }

  Kind kind = Kind::Gone;
  Unstored unstored = Unstored::Nothing;
  Generator::Status status = Generator::Status::Unstarted;
  bool is_only_started = false;  // its consumer's call of a method will be made again at the first yield
  std::uint32_t first = 0;       // in State::slots
  std::uint32_t size = 0;
  Id address = 0;  // of a call's frame, and otherwise of the Counted header

  // While it is virtual.
  std::uint32_t count = 0;
  Id id = 0;
  Id walk_id = 0;
  const Blueprint* blueprint = nullptr;
  Shape* shape = nullptr;  // of a record

  // Of a frame. A closure has the function too.
  Function* function = nullptr;
  Instruction* pc = nullptr;
  const Instruction* stored_pc = nullptr;
  std::uint32_t flags = 0;
  std::uint32_t argument_count = 0;
};

struct State {
  // The first slot belongs to no thing. It holds a result that is on its way to an instruction.
  static constexpr std::uint32_t result = 0;
  // A loop that control is in, and which version of it.
  struct Loop {
    std::uint8_t depth;  // of its frame in `stack`
    const Instruction* first;
    const Instruction* last;
    std::size_t version;
  };

  [[nodiscard]] ThingId thing_count() const { return static_cast<ThingId>(things.size()); }

  std::vector<Slot> slots;
  absl::InlinedVector<Thing, 3> things{Thing()};
  absl::InlinedVector<ThingId, 8> stack;  // the region's own frame first, then those that are inlined
  std::vector<Datum> dropped;             // to be released, in this order, when the instruction has done the rest
  std::vector<Id> spare_ids;              // of things that have gone; the table of objects has yet to get them back
  absl::InlinedVector<Loop, 2> loops;
};

}  // namespace minphp::jit
