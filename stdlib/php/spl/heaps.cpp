// SplHeap, SplMinHeap, SplMaxHeap and SplPriorityQueue.
// Programs see the order in which equal elements come out, so the sifting makes the comparisons that PHP's makes.
#include <algorithm>
#include <cmath>

#include "stdlib/php/spl/subclassing.h"
#include "stdlib/support/room.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

constexpr std::int64_t extract_data = 1;
constexpr std::int64_t extract_priority = 2;
constexpr std::int64_t extract_both = 3;

[[gnu::cold, gnu::noinline]] Failed refuse(Vm& vm, std::string_view message) {
  return vm.throw_new("RuntimeException", message);
}

// An element is `width` values: its priority, then any data. A heap's elements are their own priorities.
template <std::size_t width>
struct BinaryHeap final : BuiltinState {
  using Element = std::array<Value, width>;
  static constexpr bool is_queue = width == 2;

  explicit BinaryHeap(Vm& vm) : elements(vm.heap) {}

  void copy_from(Vm& /*vm*/, Object& original) {
    const BinaryHeap& from = original.state<BinaryHeap>();
    for (const Element& element : from.elements) {
      if (!element[0].is_undefined()) elements.push_back(element);
    }
    flags = from.flags;
    is_corrupted = from.is_corrupted || from.is_changing;
  }
  void trace(Tracer& tracer) const override {
    for (const Element& element : elements) {
      for (const Value& value : element) tracer(value);
    }
  }
  std::int64_t element_count() override { return std::ssize(elements); }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  // False, with an exception, if it is corrupted, or if it is to be changed in the middle of another change.
  [[gnu::always_inline]] bool is_sound(Vm& vm, bool to_change) const {
    if (!is_corrupted && !(to_change && is_changing)) return true;
    refuse(vm, is_corrupted ? "Heap is corrupted, heap properties are no longer ensured."
                            : "Heap cannot be changed when it is already being modified.");
    return false;
  }
  void drop_top(Vm& vm) {
    if (is_sound(vm, true) && !elements.empty()) extract(vm);
  }
  Value shown_top(Heap& heap) const { return elements.empty() ? nullptr : shown(heap, elements[0], flags); }

  void insert(Vm& vm, Element element) {
    if (!admit_growth(elements)) return;
    if (elements.capacity() == 0) elements.reserve(8);
    begin_change();
    std::size_t hole = elements.size();
    elements.emplace_back();
    if (own_compare_ == nullptr) hole = raise_among_numbers(hole, element[0]);
    for (; hole > 0 && order(vm, elements[(hole - 1) / 2], element) < 0; hole = (hole - 1) / 2) {
      move_element(elements[hole], elements[(hole - 1) / 2]);
    }
    move_element(elements[hole], element);
    end_change(vm);
  }

  Element extract(Vm& vm) {
    begin_change();
    Element top = std::move(elements[0]);
    const std::size_t last = elements.size() - 1;
    std::size_t hole = own_compare_ == nullptr ? sink_among_numbers(last) : 0;
    while (hole < last / 2) {
      std::size_t child = (2 * hole) + 1;
      child += order(vm, elements[child + 1], elements[child]) > 0 ? 1 : 0;
      if (order(vm, elements[last], elements[child]) >= 0) break;
      move_element(elements[hole], elements[child]);
      hole = child;
    }
    if (hole != last) move_element(elements[hole], elements[last]);
    elements.pop_back();
    give_back_room(elements);
    end_change(vm);
    return top;
  }

  // The element as scripts get it. A comparison can look at the heap while it has a hole.
  Value shown(Heap& heap, Element element, std::int64_t parts) const {
    if (element[0].is_undefined()) return nullptr;
    if (!is_queue || parts != extract_both) return std::move(parts == extract_priority ? element[0] : element.back());
    if (blank_record_.empty()) blank_record_ = make_record(heap, {{"data", nullptr}, {"priority", nullptr}});
    Array record = Array::adopt(blank_record_->copy(heap));
    record->value_at(0).initialize(std::move(element.back()));
    record->value_at(1).initialize(std::move(element[0]));
    return record;
  }
  [[nodiscard]] Array to_array(Heap& heap) const {
    constexpr std::size_t record_bytes = 208;  // at most
    if (is_queue && !heap.admit(elements.size(), record_bytes)) return {};
    Array all(heap, elements.size());
    for (const Element& element : elements) all->append(shown(heap, element, extract_both));
    return all;
  }

  HeapVector<Element> elements;
  std::int64_t flags = is_queue ? extract_data : 0;
  bool is_corrupted = false;
  bool is_changing = false;

 private:
  // For an int, or a float that is a number, an integer that is greater if it comes out sooner.
  [[nodiscard]] static std::int64_t rank_of(const Value& number, std::int64_t flip) {
    const std::int64_t bits = number.is_int() ? number.as_int() : std::bit_cast<std::int64_t>(number.as_float() + 0.0);
    return flip ^ (number.is_int() || bits >= 0 ? bits : bits ^ INT64_MAX);
  }
  static bool is_ranked_like(const Value& value, Tag tag) {
    return value.tag() == tag && (tag == tag::integer || (tag == tag::real && !std::isnan(value.as_float())));
  }
  static void move_element(Element& to, Element& from) {
    for (std::size_t part = 0; part < width; ++part) to[part].initialize(std::move(from[part]));
  }

  // These two do the sifting for as long as it meets numbers of one type, and give where the hole is then.
  std::size_t raise_among_numbers(std::size_t hole, const Value& priority) {
    const Tag tag = priority.tag();
    if (!is_ranked_like(priority, tag)) return hole;
    Element* const all = elements.data();
    const std::int64_t flip = direction_ > 0 ? 0 : -1;
    const std::int64_t rank = rank_of(priority, flip);
    for (; hole > 0; hole = (hole - 1) / 2) {
      Element& parent = all[(hole - 1) / 2];
      if (!is_ranked_like(parent[0], tag) || rank_of(parent[0], flip) >= rank) break;
      move_element(all[hole], parent);
    }
    return hole;
  }
  std::size_t sink_among_numbers(std::size_t last) {
    Element* const all = elements.data();
    const Tag tag = all[last][0].tag();
    if (!is_ranked_like(all[last][0], tag)) return 0;
    return tag == tag::integer ? sink_among<tag::integer>(all, last) : sink_among<tag::real>(all, last);
  }
  template <Tag tag>
  std::size_t sink_among(Element* all, std::size_t last) const {
    const std::int64_t flip = direction_ > 0 ? 0 : -1;
    const std::int64_t rank = rank_of(all[last][0], flip);
    std::size_t hole = 0;
    while (hole < last / 2) {
      const std::size_t left = (2 * hole) + 1;
      if (!is_ranked_like(all[left][0], tag) || !is_ranked_like(all[left + 1][0], tag)) break;
      const std::int64_t left_rank = rank_of(all[left][0], flip);
      const std::int64_t right_rank = rank_of(all[left + 1][0], flip);
      if (rank >= std::max(left_rank, right_rank)) break;
      const std::size_t child = left + (right_rank > left_rank ? 1 : 0);
      move_element(all[std::exchange(hole, child)], all[child]);
    }
    return hole;
  }

  void begin_change() {
    is_changing = true;
    if (direction_ != 0) return;
    const Object& self = Object::holding(*this);
    own_compare_ = find_override(self, "compare");
    direction_ = !is_queue && self.is_instance_of("SplMinHeap") ? -1 : 1;
  }
  void end_change(Vm& vm) {
    is_changing = false;
    is_corrupted = is_corrupted || vm.failed();
  }

  // Above 0 if `left` comes out first.
  [[gnu::always_inline]] std::int64_t order(Vm& vm, const Element& left, const Element& right) {
    if (own_compare_ == nullptr) {
      const int quiet = compare_quietly(direction_ > 0 ? left[0] : right[0], direction_ > 0 ? right[0] : left[0]);
      if (quiet != undecided) return quiet;
    }
    return order_slowly(vm, left[0], right[0]);
  }
  std::int64_t order_slowly(Vm& vm, const Value& left, const Value& right) {
    if (vm.failed()) return 0;
    if (own_compare_ == nullptr)
      return direction_ > 0 ? minphp::compare(vm, left, right) : minphp::compare(vm, right, left);
    const Value result = call_method(vm, Object::holding(*this), *own_compare_, {left, right});
    return result.is_int() ? result.as_int() : vm.failed() ? 0 : to_int(vm, result);
  }

  mutable Array blank_record_;  // for EXTR_BOTH, once it is needed: copying it is quicker than adding the keys
  Function* own_compare_ = nullptr;
  std::int64_t direction_ = 0;  // 0 until the class has been looked at
};

using PlainHeap = BinaryHeap<1>;
using PriorityQueue = BinaryHeap<2>;

// As in PHP, a foreach takes the elements out.
template <typename State>
class HeapIteration final : public ShortStepIteration<HeapIteration<State>> {
 public:
  explicit HeapIteration(Object& heap) : object_(&heap) {}

  void rewind(Vm& /*vm*/) override {}
  bool valid(Vm& /*vm*/) override { return !state().elements.empty(); }
  Value current(Vm& vm) override { return state().is_sound(vm, false) ? state().shown_top(vm.heap) : Value(); }
  Value key(Vm& /*vm*/) override { return static_cast<std::int64_t>(state().elements.size()) - 1; }
  void next(Vm& vm) override { state().drop_top(vm); }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  [[nodiscard]] State& state() const { return object_->state<State>(); }

  ObjectRef object_;
};

template <std::size_t width>
Ref<Iteration> BinaryHeap<width>::iterate(Vm& vm, Object& self, bool by_reference) {
  if (by_reference || overrides_iteration(self)) return nullptr;
  return Managed::make<HeapIteration<BinaryHeap>>(vm.heap, self);
}

// Null on failure.
template <typename State>
[[gnu::always_inline]] inline State* sound(Call& call, bool to_change) {
  auto& state = call.state<State>();
  return state.is_sound(call.vm(), to_change) ? &state : nullptr;
}

bool insert(Call& call, const Value& value) {
  if (auto* heap = sound<PlainHeap>(call, true)) heap->insert(call.vm(), {value});
  return true;
}

bool insert_with_priority(Call& call, const Value& value, const Value& priority) {
  if (auto* queue = sound<PriorityQueue>(call, true)) queue->insert(call.vm(), {priority, value});
  return true;
}

template <typename State>
Result<Value> extract(Call& call) {
  auto* state = sound<State>(call, true);
  if (state == nullptr) return Failed{};
  if (state->elements.empty()) return refuse(call.vm(), "Can't extract from an empty heap");
  return state->shown(call.heap(), state->extract(call.vm()), state->flags);
}

template <typename State>
Value current(Call& call) {
  return call.state<State>().shown_top(call.heap());
}

template <typename State>
Result<Value> top(Call& call) {
  const auto* state = sound<State>(call, false);
  if (state == nullptr) return Failed{};
  if (state->elements.empty()) return refuse(call.vm(), "Can't peek at an empty heap");
  return current<State>(call);
}

template <typename State>
void next(Call& call) {
  call.state<State>().drop_top(call.vm());
}

template <typename State>
std::int64_t count(Call& call) {
  return static_cast<std::int64_t>(call.state<State>().elements.size());
}
template <typename State>
std::int64_t key(Call& call) {
  return count<State>(call) - 1;
}
template <typename State, bool wanted>
bool has_elements(Call& call) {
  return (count<State>(call) > 0) == wanted;
}
template <typename State>
bool is_corrupted(Call& call) {
  return call.state<State>().is_corrupted;
}
void rewind(Call& /*call*/) {}

template <typename State>
bool recover(Call& call) {
  call.state<State>().is_corrupted = false;
  return true;
}

int compare_upward(Call& call, const Value& first, const Value& second) { return compare(call.vm(), first, second); }
int compare_downward(Call& call, const Value& first, const Value& second) { return compare(call.vm(), second, first); }

std::int64_t get_flags(Call& call) { return call.state<PriorityQueue>().flags; }

Result<std::int64_t> set_flags(Call& call, std::int64_t flags) {
  if ((flags & extract_both) == 0) return refuse(call.vm(), "Must specify at least one extract flag");
  return call.state<PriorityQueue>().flags = flags & extract_both;
}

template <typename State>
Array debug_info(Call& call) {
  const auto& state = call.state<State>();
  const std::string_view owner = State::is_queue ? "SplPriorityQueue" : "SplHeap";
  Array shown = mangled_properties(call.vm(), call.self());
  show_private(call.heap(), shown, owner, "flags", state.flags);
  show_private(call.heap(), shown, owner, "isCorrupted", state.is_corrupted);
  show_private(call.heap(), shown, owner, "heap", state.to_array(call.heap()));
  return shown;
}

template <typename State>
Result<Array> save(Call& call) {
  const auto* state = sound<State>(call, false);
  if (state == nullptr) return Failed{};
  if (state->is_changing) return refuse(call.vm(), "Cannot serialize heap while it is being modified.");
  const Array contents =
      make_record(call.heap(), {{"flags", state->flags}, {"heap_elements", state->to_array(call.heap())}});
  return Array::list(call.heap(), Arguments{saved_properties(call.vm(), call.self()), contents});
}

template <typename State>
bool restore_contents(Call& call, State& state, const Array& data) {
  const Value properties = saved_field(data, 0);
  const Value contents = saved_field(data, 1);
  if (data.size() != 2 || !properties.is_array()) return false;
  restore_properties(call.vm(), call.self(), properties.as_array());
  if (call.failed() || !contents.is_array()) return false;
  const Value flags = saved_field(contents.as_array(), "flags");
  const Value elements = saved_field(contents.as_array(), "heap_elements");
  if (!flags.is_int() || !elements.is_array()) return false;
  if (State::is_queue ? (flags.as_int() & extract_both) == 0 : flags.as_int() != 0) return false;
  state.flags = flags.as_int() & extract_both;
  for (const auto [index, saved] : elements.as_array()) {
    const Value element = saved.dereferenced();
    if constexpr (State::is_queue) {
      if (!element.is_array() || element.as_array().size() != 2) return false;
      const Value priority = saved_field(element.as_array(), "priority");
      const Value value = saved_field(element.as_array(), "data");
      if (priority.is_undefined() || value.is_undefined()) return false;
      insert_with_priority(call, value, priority);
    } else {
      insert(call, element);
    }
    if (call.failed()) return false;
  }
  return true;
}

template <typename State>
void restore(Call& call, const Array& data) {
  auto* state = sound<State>(call, true);
  if (state == nullptr || restore_contents(call, *state, data)) return;
  call.vm().throw_new("Exception", "Invalid serialization data for ", call.self().klass().display_name(), " object");
}

// The members that heaps and priority queues share, after those given.
template <typename State, typename... Own>
consteval auto members_with(Own... own) {
  return builtin_table(
      own..., builtin<extract<State>>("extract(): tentative mixed"),
      builtin<top<State>>("top(): tentative mixed").only(on_state | effect::may_throw),
      builtin<count<State>>("count(): tentative int").only(on_state),
      builtin<has_elements<State, false>>("isEmpty(): tentative bool").only(on_state),
      builtin<rewind>("rewind(): tentative void"), builtin<current<State>>("current(): tentative mixed").only(on_state),
      builtin<key<State>>("key(): tentative int").only(on_state), builtin<next<State>>("next(): tentative void"),
      builtin<has_elements<State, true>>("valid(): tentative bool").only(on_state),
      builtin<recover<State>>("recoverFromCorruption(): tentative true"),
      builtin<is_corrupted<State>>("isCorrupted(): tentative bool"),
      builtin<debug_info<State>>("__debugInfo(): tentative array"),
      builtin<save<State>>("__serialize(): tentative array"),
      builtin<restore<State>>("__unserialize(array $data): tentative void"));
}

constexpr auto heap_members =
    members_with<PlainHeap>(builtin<insert>("insert(mixed $value): tentative true"),
                            member("abstract protected compare(mixed $value1, mixed $value2): tentative int"));
constexpr auto min_heap_members =
    builtin_table(builtin<compare_downward>("protected compare(mixed $value1, mixed $value2): tentative int"));
constexpr auto max_heap_members =
    builtin_table(builtin<compare_upward>("protected compare(mixed $value1, mixed $value2): tentative int"));
constexpr auto queue_members = members_with<PriorityQueue>(
    member("const int EXTR_BOTH = 3"), member("const int EXTR_PRIORITY = 2"), member("const int EXTR_DATA = 1"),
    builtin<compare_upward>("compare(mixed $priority1, mixed $priority2): tentative int"),
    builtin<insert_with_priority>("insert(mixed $value, mixed $priority): tentative true"),
    builtin<set_flags>("setExtractFlags(int $flags): tentative int"),
    builtin<get_flags>("getExtractFlags(): tentative int"));

constexpr auto classes =
    builtin_table(builtin_class<PlainHeap>("abstract class SplHeap implements Countable, Iterator", heap_members),
                  builtin_class("class SplMinHeap extends SplHeap", min_heap_members),
                  builtin_class("class SplMaxHeap extends SplHeap", max_heap_members),
                  builtin_class<PriorityQueue>("class SplPriorityQueue implements Countable, Iterator", queue_members));

}  // namespace

extern constexpr Builtins spl_heap_builtins{.classes = classes};

}  // namespace minphp
