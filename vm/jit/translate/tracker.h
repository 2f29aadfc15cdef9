// The Tracker keeps the State in step with the IR that has been built. It emits what the translator has put off when
// that falls due, and records it in exits. It knows values, frames and counts, but no instruction.
#pragma once

#include <deque>

#include "vm/jit/cache/code_cache.h"
#include "vm/jit/profile/liveness.h"
#include "vm/jit/translate/state.h"

namespace minphp::jit {

using ir::Address;
using ir::Code;
using ir::Condition;
using ir::Test;

// A function `Result (Vm&, First, Second)` as a Service that comes back. Its result is then in NativeFrame::passed.
template <auto function>
const void* as_service(NativeFrame& native, std::uint64_t first, std::uint64_t second) {
  const auto call = [&]<typename Result, typename First, typename Second>(Result (*)(Vm&, First, Second)) {
    // NOLINTBEGIN(google-readability-casting): each is an integer or a pointer
    Vm& vm = *static_cast<Vm*>(native.engine);
    if constexpr (std::is_void_v<Result>) {
      function(vm, (First)first, (Second)second);
    } else {
      native.passed[0] = (std::uint64_t)function(vm, (First)first, (Second)second);
    }
    // NOLINTEND(google-readability-casting)
  };
  call(function);
  return nullptr;
}

// What outlasts one try at translating a region.
struct Findings {
  Liveness& liveness_of(const Function& function) {
    return liveness.try_emplace(&function, *function.profile).first->second;
  }

  std::map<const Function*, Liveness> liveness;
  std::deque<Likeness> likenesses;
};

class Tracker : public ir::Builder {
 public:
  // Where a slot is in its thing. A width of 16 is a Value, and one of 0 is nowhere.
  struct Field {
    std::int32_t offset;
    std::uint8_t width;
    Area area;
  };

  Tracker(Vm& engine, CodeCache& code_cache, ir::Graph& built, Region& compiled, Findings& found)
      : Builder(built), vm(engine), cache(code_cache), graph(built), region(compiled), findings(found) {}

  // data.cpp: making data and learning about them
  Datum of_tag(Tag tag, Id payload = 0);
  // It is borrowed.
  Datum literal(const Value& value);
  Datum integer(Id number) { return of_tag(tag::integer, number); }
  Datum boolean(Test test);
  // Borrowed, with the tag that its header implies.
  Datum string_at(Id pointer);
  // Null in place of undefined.
  Datum defined(Datum datum);
  Test has_type(const Datum& datum, Types wanted);
  // These also tell every slot that has the same value.
  void learn_type(Datum& datum, Types types);
  void learn_class(Datum& datum, const Class& klass, bool is_exact);
  Id float_of(const Datum& number) {
    return number.is(types::real) ? as_float(number.payload) : compute_float(Code::IntToFloat, number.payload);
  }

  // data.cpp: memory and C++
  [[nodiscard]] static Address in_engine(std::int32_t offset, ir::Areas areas) { return {engine(), offset, areas}; }
  // The values of the native frame.
  [[nodiscard]] static Address staged(std::size_t position) {
    return {scratch(), static_cast<std::int32_t>(offsetof(NativeFrame, values) + (position * sizeof(Value))),
            areas::scratch};
  }
  Id load_tag(Address value, Area area) {
    return load({value.base, value.offset + MemoryLayout::tag, areas::tags_in(area) | (value.areas & areas::scratch)},
                4);
  }
  Id load_payload(Address value, Area area, Types types);
  // It takes no notice of counts, and the datum must not be virtual. `old` are the tags that memory may have.
  void store_datum(Address to, const Datum& datum, Types old = types::any);
  template <typename Result, typename... Parameters>
  Id call(Result (*function)(Parameters...), ir::Areas changed, std::array<Id, 5> arguments) {
    return add({.code = Code::Call,
                .is_float = std::is_floating_point_v<Result>,
                .in = arguments,
                .number = reinterpret_cast<std::int64_t>(function),
                .areas = changed});
  }
  void call_if(Test test, Service service, ir::Areas changed, Id first = 0, Id second = 0, ir::ExitId exit = 0);
  // What the service gives if the test holds, which it seldom does, and else `usual`.
  Id rarely(Test test, Service service, ir::Areas changed, Id first, Id second, Id usual);

  // slots.cpp
  Thing& top() { return state.things[state.stack.back()]; }
  std::uint32_t slot_index(std::int32_t offset) { return top().first + index_of_slot(offset); }
  Id frame_address(const Thing& frame) { return compute_with(Code::Add, frame.address, frame.frame_offset()); }
  ThingId add_thing(Thing thing, std::uint32_t size, const Slot& initial);
  // For a virtual thing: it has this datum, and memory has nothing.
  static Slot fresh_slot(const Datum& datum) { return {datum, 0, types::junk, true}; }
  // A frame that is in memory, with what its code says of its slots.
  ThingId add_real_frame(Function& function, Id address, Instruction* pc);
  [[nodiscard]] ThingId owner_of(std::uint32_t slot) const;
  [[nodiscard]] Field field_of(const Thing& thing, std::uint32_t slot) const;
  [[nodiscard]] Address address_of_slot(std::uint32_t slot) const;
  // These make sure that it is cached.
  Slot& load_slot(std::uint32_t slot);
  Id load_extra(std::uint32_t slot);
  // The old datum is forgotten, not released.
  void set_slot(std::uint32_t slot, const Datum& datum);
  void set_extra(std::uint32_t slot, Id extra);
  // Gives the slot's datum, with its count, and leaves the slot unused.
  Datum empty_slot(std::uint32_t slot);
  // Whether a slot that nothing will read may be left with these tags in memory.
  [[nodiscard]] bool may_leave(std::uint32_t slot, Types stored) const;
  void write_back(std::uint32_t slot);
  void write_back_thing(ThingId id);
  // Takes so many bytes of the VM stack, and gives their address.
  Id take_stack(Id bytes);
  void push_frames();
  // Forgets the innermost frame, a call's, whose slots hold nothing.
  void pop_frame();
  // Leaves nothing to do: memory is as the interpreter would have it, but for Vm::frame.
  void flush();
  // After a flush and a call, which no node outlives. `frame` is the address of the innermost.
  void forget_nodes(Id frame);
  void forget_slot(std::uint32_t slot, Types types);
  void forget_dead_slots(const Thing& frame);

  // counts.cpp
  // The datum as it is now, since its thing may have been made.
  [[nodiscard]] Datum current(Datum datum) const;
  [[nodiscard]] bool is_virtual(const Datum& datum) const {
    return datum.thing != 0 && state.things[datum.thing].is_virtual();
  }
  // One more owner of the value.
  Datum copy(const Datum& datum);
  // The same value in memory, and still borrowed if it was.
  Datum made_real(const Datum& datum);
  // The same, with its count added. It can be stored in memory.
  Datum owned(const Datum& datum);
  void count_slot(Datum& slot);
  // Before asking whether a value of these types is shared.
  void count_borrowed(Types types);
  void drop(const Datum& datum);
  // If a destructor is due meanwhile, the runtime takes over, and goes on with the sequel.
  void release_dropped(Exit::Sequel sequel, Instruction* next = nullptr);
  // For a write of the datum into the object or reference; see vm/gc/collector.h.
  void suspect_holder(Id holder, Test is_needed = {});

  // things.cpp
  // Its slots are undefined, and the datum has its one count.
  Datum make_thing(Thing thing, std::uint32_t size);
  void materialise(ThingId id);
  void materialise_all();
  // Writes back a generator that exists, and forgets it.
  void stop_tracking(ThingId id);
  // Those that no frame leads to: virtual ones are in cycles, and tracked ones may be freed at any time.
  void give_up_unreachable_things();
  // Numbers the things in the order in which the frames lead to them, and so alike in states of the same shape.
  void renumber_things();
  Id take_id();
  void give_back_ids();
  const Likeness* likeness_of(const Datum& datum, int depth = 12);

  // exits.cpp
  ir::ExitId make_exit(Exit::Reason reason, Exit::Sequel sequel, Instruction* next);

  Vm& vm;
  CodeCache& cache;
  ir::Graph& graph;
  Region& region;
  Findings& findings;
  State state;
  Seen* seen = nullptr;  // of the instruction that is being translated

 protected:
  struct HeaderField {
    std::int32_t offset;
    std::uint8_t width;
    Id value;
    ThingId thing = 0;  // without a value, it is this thing's address plus `delta`
    std::int32_t delta = 0;
  };
  using Header = absl::InlinedVector<HeaderField, 10>;
  // What memory lacks of a frame's header and of a generator's state.
  Header unstored_header(ThingId id);
  void write_back_header(ThingId id);

  // An exit that redoes the instruction, while the state still fits it.
  ir::ExitId current_exit_ = 0;

 private:
  friend class ExitWriter;

  // What the frames lead to, in order.
  [[nodiscard]] absl::InlinedVector<ThingId, 16> reachable_things() const;
  void count_unprotected(Types types);
  void dissolve(ThingId id);
  void unlink(ThingId id);
  Id allocate(std::uint32_t bytes);
  template <typename Visit>
  void for_each_datum(Visit visit) {
    for (Slot& slot : state.slots) visit(static_cast<Datum&>(slot));
    for (Datum& datum : state.dropped) visit(datum);
  }
};

}  // namespace minphp::jit
