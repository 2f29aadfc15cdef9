// SplDoublyLinkedList, SplQueue and SplStack, on a ring buffer: no allocation for an element, and indexing in one step.
#include <algorithm>
#include <cstring>

#include "stdlib/php/spl/cursor_ring.h"
#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "stdlib/support/room.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

constexpr std::int64_t mode_delete = 1;
constexpr std::int64_t mode_lifo = 2;
constexpr std::int64_t mode_frozen = 4;

// An element has a number that changes at either end leave alone, and lies at that number modulo the capacity.
class Ring {
 public:
  explicit Ring(Heap& heap) : heap_(heap) {}
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() {
    fewest_ = 0;
    while (size_ > 0) take_front();
    if (capacity_ > 0) heap_.free(values_, capacity_ * sizeof(Value));
  }

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t first() const { return first_; }
  [[nodiscard]] std::int64_t last() const { return first_ + size_ - 1; }
  [[nodiscard]] bool contains(std::int64_t number) const { return number >= first_ && number <= last(); }
  Value& operator[](std::int64_t number) const { return values_[number & (capacity_ - 1)]; }

  // These are false if the memory limit refuses the element.
  bool push_back(Value value) {
    if (size_ == capacity_ && !grow()) return false;
    (*this)[first_ + size_++].initialize(std::move(value));
    return true;
  }
  bool push_front(Value value) {
    if (size_ == capacity_ && !grow()) return false;
    ++size_;
    (*this)[--first_].initialize(std::move(value));
    return true;
  }
  // Puts it before the element `number`, and moves those before it down or else the rest up.
  bool insert(std::int64_t number, Value value, bool moves_front) {
    if (moves_front) {
      if (!push_front(std::move(value))) return false;
      for (std::int64_t at = first_; at < number - 1; ++at) std::swap((*this)[at], (*this)[at + 1]);
    } else {
      if (!push_back(std::move(value))) return false;
      for (std::int64_t at = last(); at > number; --at) std::swap((*this)[at], (*this)[at - 1]);
    }
    return true;
  }
  [[nodiscard]] bool is_nearer_front(std::int64_t number) const { return number - first_ < last() - number; }

  Value take_front() {
    shrink_if_sparse();
    --size_;
    return std::move((*this)[first_++]);
  }
  Value take_back() {
    shrink_if_sparse();
    return std::move((*this)[first_ + --size_]);
  }

 private:
  [[gnu::noinline]] bool grow() {
    const std::int64_t capacity = std::max<std::int64_t>(4, 2 * capacity_);
    if (!heap_.admit(capacity, sizeof(Value))) return false;
    move_to_block_of(capacity);
    return true;
  }
  void shrink_if_sparse() {
    if (size_ < fewest_) [[unlikely]] {
      move_to_block_of(capacity_ / 4);
    }
  }
  [[gnu::noinline]] void move_to_block_of(std::int64_t capacity) {
    auto* values = static_cast<Value*>(heap_.allocate(capacity * sizeof(Value)));
    // Between multiples of the smaller capacity, the elements lie in one run in both blocks.
    const std::int64_t smaller = std::min(capacity, capacity_);
    for (std::int64_t at = first_, run = 0; at <= last(); at += run) {
      run = std::min(smaller - (at & (smaller - 1)), last() + 1 - at);
      std::memcpy(static_cast<void*>(&values[at & (capacity - 1)]), &(*this)[at], run * sizeof(Value));
    }
    if (capacity_ > 0) heap_.free(values_, capacity_ * sizeof(Value));
    values_ = values;
    capacity_ = capacity;
    fewest_ = static_cast<std::int64_t>(fewest_for_capacity(capacity));
  }

  Value* values_ = nullptr;
  std::int64_t first_ = 0;
  std::int64_t size_ = 0;
  std::int64_t capacity_ = 0;
  std::int64_t fewest_ = 0;  // before it shrinks
  Heap& heap_;
};

struct ListCursor : CursorRing<ListCursor> {
  void rewind(const Ring& ring, std::int64_t mode) {
    const bool backward = (mode & mode_lifo) != 0;
    number = backward ? ring.last() : ring.first();
    key = backward ? ring.size() - 1 : 0;
    is_valid = ring.size() > 0;
    was_unset = false;
  }

  void advance(Ring& ring, std::int64_t mode) {
    if (!is_valid) return;
    const bool backward = (mode & mode_lifo) != 0;
    // As in a linked list, an element that was shifted or popped leads nowhere.
    is_valid = was_unset || ring.contains(number);
    number += backward ? -1 : (was_unset ? 0 : 1);
    was_unset = false;
    is_valid = is_valid && ring.contains(number);
    if (backward) --key;
    if ((mode & mode_delete) == 0) {
      if (!backward) ++key;
    } else if (ring.size() > 0) {
      if (backward) {
        ring.take_back();
      } else {
        ring.take_front();
      }
    }
  }

  [[nodiscard]] Value current(const Ring& ring) const {
    return is_valid && !was_unset && ring.contains(number) ? ring[number] : nullptr;
  }

  std::int64_t number = 0;
  std::int64_t key = 0;
  bool is_valid = false;
  bool was_unset = false;  // `number` is then that of the element after it
};

struct List final : BuiltinState {
  explicit List(Vm& vm) : ring(vm.heap) {}

  void write_element(Vm& vm, Object& self, const Value& key, const Value& value) override {
    if (!key.is_undefined() || is_overridden(self.klass().magic.offset_set))
      return BuiltinState::write_element(vm, self, key, value);
    ring.push_back(value.dereferenced());
  }
  bool has_element(Vm& vm, Object& self, const Value& key, Presence presence) override {
    if (!key.is_int() || presence == Presence::IsTruthy || is_overridden(self.klass().magic.offset_exists))
      return BuiltinState::has_element(vm, self, key, presence);
    return find(key) != nullptr;
  }
  std::int64_t element_count() override { return ring.size(); }
  const Value* stored_element(const Value& key) override { return find(key); }
  Value* slot_to_assign(Vm& /*vm*/, const Value& key) override {
    if (!key.is_undefined()) return find(key);
    return ring.push_back(nullptr) ? &ring[ring.last()] : nullptr;
  }

  void copy_from(Vm& /*vm*/, Object& original) {
    List& from = original.state<List>();
    mode_ = from.mode_;
    for (std::int64_t at = from.ring.first(); at <= from.ring.last() && ring.push_back(from.ring[at]);) ++at;
    cursor.rewind(ring, 0);
  }
  void save_from(Vm& vm, Object& original) {
    copy_from(vm, original);
    const List& from = original.state<List>();
    cursor.number = from.cursor.number - from.ring.first() + ring.first();
    cursor.key = from.cursor.key;
    cursor.is_valid = from.cursor.is_valid;
    cursor.was_unset = from.cursor.was_unset;
  }
  void trace(Tracer& tracer) const override {
    for (std::int64_t at = ring.first(); at <= ring.last(); ++at) tracer(ring[at]);
  }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  // It depends on the class, which is not known while the state is constructed.
  std::int64_t& mode() {
    if (!mode_) {
      const Object& self = Object::holding(*this);
      mode_ = self.is_instance_of("SplStack")   ? mode_frozen | mode_lifo
              : self.is_instance_of("SplQueue") ? mode_frozen
                                                : 0;
    }
    return *mode_;
  }
  std::int64_t number_of(std::int64_t index) {
    return (mode() & mode_lifo) != 0 ? ring.last() - index : ring.first() + index;
  }
  [[nodiscard]] Array to_array(Heap& heap) const {
    Array elements(heap, ring.size());
    for (std::int64_t at = ring.first(); at <= ring.last(); ++at) elements->append(ring[at]);
    return elements;
  }

  Ring ring;
  ListCursor cursor;
  Override own_count;

 private:
  Value* find(const Value& index) {
    const bool is_within = index.is_int() && index.as_int() >= 0 && index.as_int() < ring.size();
    return is_within ? &ring[number_of(index.as_int())] : nullptr;
  }

  std::optional<std::int64_t> mode_;
};

class ListIteration final : public ShortStepIteration<ListIteration> {
 public:
  explicit ListIteration(Object& list) : object_(&list), list_(list.state<List>()), mode_(list_.mode()) {
    cursor_.join(list_.cursor);
  }

  void rewind(Vm& /*vm*/) override { cursor_.rewind(list_.ring, mode_); }
  bool valid(Vm& /*vm*/) override { return cursor_.is_valid; }
  Value current(Vm& /*vm*/) override { return cursor_.current(list_.ring); }
  Value key(Vm& /*vm*/) override { return cursor_.key; }
  void next(Vm& /*vm*/) override { cursor_.advance(list_.ring, mode_); }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  ObjectRef object_;
  List& list_;
  std::int64_t mode_;
  ListCursor cursor_;
};

Ref<Iteration> List::iterate(Vm& vm, Object& self, bool by_reference) {
  if (by_reference || overrides_iteration(self)) return nullptr;
  return Managed::make<ListIteration>(vm.heap, self);
}

Ring& ring_of(Call& call) { return call.state<List>().ring; }

[[gnu::cold]] Failed empty(Call& call, std::string_view action) {
  return call.vm().throw_new("RuntimeException", "Can't ", action, " an empty datastructure");
}

void push(Call& call, const Value& value) { ring_of(call).push_back(value); }
void unshift(Call& call, const Value& value) { ring_of(call).push_front(value); }

Result<Value> pop(Call& call) {
  if (ring_of(call).size() == 0) return empty(call, "pop from");
  return ring_of(call).take_back();
}

Result<Value> shift(Call& call) {
  if (ring_of(call).size() == 0) return empty(call, "shift from");
  return ring_of(call).take_front();
}

template <bool top>
Result<Value> peek(Call& call) {
  const Ring& ring = ring_of(call);
  if (ring.size() == 0) return empty(call, "peek at");
  return ring[top ? ring.last() : ring.first()];
}

std::int64_t count(Call& call) { return ring_of(call).size(); }

bool is_empty(Call& call) {
  Function* own_count = call.state<List>().own_count.of(call.self(), "count");
  if (own_count == nullptr) return count(call) == 0;
  const Value counted = call_method(call.vm(), call.self(), *own_count);
  return counted.is_int() && counted.as_int() == 0;
}

Failed out_of_range(Call& call) { return call.argument_error("OutOfRangeException", 1, {"is out of range"}); }

Result<void> add(Call& call, std::int64_t index, const Value& value) {
  List& list = call.state<List>();
  if (index < 0 || index > list.ring.size()) return out_of_range(call);
  const std::int64_t number = index == list.ring.size() ? list.ring.last() + 1 : list.number_of(index);
  if (number == list.ring.first()) {
    list.ring.push_front(value);
  } else if (const bool moves_front = list.ring.is_nearer_front(number); list.ring.insert(number, value, moves_front)) {
    list.cursor.for_each([=](ListCursor& cursor) {
      if (moves_front && cursor.number < number) --cursor.number;
      if (!moves_front && cursor.number >= number) ++cursor.number;
    });
  }
  return {};
}

// The number of the element that the first argument indexes.
std::optional<std::int64_t> indexed_number(Call& call, const Value& index) {
  if (!index.is_int() && !coerce_argument(call, 1, "int")) return std::nullopt;
  if (index.as_int() >= 0 && index.as_int() < count(call)) return call.state<List>().number_of(index.as_int());
  out_of_range(call);
  return std::nullopt;
}

bool offset_exists(Call& call, const Value& index) {
  return coerce_argument(call, 1, "int") && index.as_int() >= 0 && index.as_int() < count(call);
}

Value offset_get(Call& call, const Value& index) {
  const auto number = indexed_number(call, index);
  return number ? ring_of(call)[*number] : Value();
}

void offset_set(Call& call, const Value& index, const Value& value) {
  if (index.is_null()) return push(call, value);
  if (!index.is_int() && !coerce_argument(call, 1, "?int")) return;
  if (const auto number = indexed_number(call, index)) ring_of(call)[*number] = value;
}

void offset_unset(Call& call, const Value& index) {
  const auto number = indexed_number(call, index);
  if (!number) return;
  List& list = call.state<List>();
  Ring& ring = list.ring;
  if (list.cursor.number == *number) list.cursor.is_valid = false;
  // The gap is closed from the nearer end.
  const bool from_front = ring.is_nearer_front(*number);
  list.cursor.for_each([&](ListCursor& cursor) {
    cursor.was_unset = cursor.was_unset || cursor.number == *number;
    cursor.number += from_front ? (cursor.number <= *number ? 1 : 0) : (cursor.number > *number ? -1 : 0);
  });
  const std::int64_t step = from_front ? -1 : 1;
  for (std::int64_t at = *number; ring.contains(at + step); at += step) std::swap(ring[at], ring[at + step]);
  if (from_front) {
    ring.take_front();
  } else {
    ring.take_back();
  }
}

std::int64_t get_mode(Call& call) { return call.state<List>().mode(); }

Result<std::int64_t> set_mode(Call& call, std::int64_t wanted) {
  std::int64_t& mode = call.state<List>().mode();
  if ((mode & mode_frozen) != 0 && ((mode ^ wanted) & mode_lifo) != 0) {
    return call.vm().throw_new("RuntimeException",
                               "Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen");
  }
  return mode = (wanted & (mode_lifo | mode_delete)) | (mode & mode_frozen);
}

ListCursor& cursor_of(Call& call) { return call.state<List>().cursor; }
void rewind(Call& call) { cursor_of(call).rewind(ring_of(call), get_mode(call)); }
Value current(Call& call) { return cursor_of(call).current(ring_of(call)); }
std::int64_t key(Call& call) { return cursor_of(call).key; }
void previous(Call& call) { cursor_of(call).advance(ring_of(call), get_mode(call) ^ mode_lifo); }
void next(Call& call) { cursor_of(call).advance(ring_of(call), get_mode(call)); }
bool valid(Call& call) { return cursor_of(call).is_valid; }

Array to_array(Call& call) { return call.state<List>().to_array(call.heap()); }

Array debug_info(Call& call) {
  Array shown = mangled_properties(call.vm(), call.self());
  show_private(call.heap(), shown, "SplDoublyLinkedList", "flags", get_mode(call));
  show_private(call.heap(), shown, "SplDoublyLinkedList", "dllist", to_array(call));
  return shown;
}

String write_text(Call& call) {
  StringBuilder out(call.heap());
  Serializer serializer(call.vm());
  serializer.write(out, get_mode(call));
  for (const auto [index, value] : to_array(call)) {
    if (!call.failed()) serializer.write(out << ':', value);
  }
  return out.finish();
}

Result<void> read_text(Call& call, std::string_view text) {
  if (text.empty()) return {};
  while (count(call) > 0) ring_of(call).take_back();
  Unserializer reader(call.vm(), text);
  Value value = reader.read();
  if (!value.is_int()) return malformed_text(call.vm(), reader.offset(), text);
  call.state<List>().mode() = value.as_int();
  while (reader.accept(":")) {
    value = reader.read();
    if (value.is_undefined()) return malformed_text(call.vm(), reader.offset(), text);
    push(call, value);
  }
  if (!reader.rest().empty()) return malformed_text(call.vm(), reader.offset(), text);
  return {};
}

Array save(Call& call) {
  return Array::list(call.heap(), Arguments{get_mode(call), to_array(call), saved_properties(call.vm(), call.self())});
}

Result<void> restore(Call& call, const Array& data) {
  const Value mode = saved_field(data, 0);
  const Value elements = saved_field(data, 1);
  const Value properties = saved_field(data, 2);
  if (!mode.is_int() || !elements.is_array() || !properties.is_array()) return ill_typed_data(call.vm());
  call.state<List>().mode() = mode.as_int();
  for (const auto [index, value] : elements.as_array()) push(call, value.dereferenced());
  restore_properties(call.vm(), call.self(), properties.as_array());
  return {};
}

constexpr auto list_members = builtin_table(
    member("const int IT_MODE_LIFO = 2"), member("const int IT_MODE_FIFO = 0"), member("const int IT_MODE_DELETE = 1"),
    member("const int IT_MODE_KEEP = 0"), builtin<add>("add(int $index, mixed $value): tentative void"),
    builtin<pop>("pop(): tentative mixed").only(on_state | effect::may_throw),
    builtin<shift>("shift(): tentative mixed").only(on_state | effect::may_throw),
    builtin<push>("push(mixed $value): tentative void").only(on_state),
    builtin<unshift>("unshift(mixed $value): tentative void").only(on_state),
    builtin<peek<true>>("top(): tentative mixed").only(on_state | effect::may_throw),
    builtin<peek<false>>("bottom(): tentative mixed").only(on_state | effect::may_throw),
    builtin<debug_info>("__debugInfo(): tentative array"), builtin<count>("count(): tentative int").only(on_state),
    builtin<is_empty>("isEmpty(): tentative bool"), builtin<to_array>("toArray(): tentative array").only(on_state),
    builtin<set_mode>("setIteratorMode(int $mode): tentative int"),
    builtin<get_mode>("getIteratorMode(): tentative int"),
    builtin<offset_exists>("offsetExists($index): tentative bool"),
    builtin<offset_get>("offsetGet($index): tentative mixed"),
    builtin<offset_set>("offsetSet($index, mixed $value): tentative void"),
    builtin<offset_unset>("offsetUnset($index): tentative void"),
    builtin<rewind>("rewind(): tentative void").only(on_state),
    builtin<current>("current(): tentative mixed").only(on_state), builtin<key>("key(): tentative int").only(on_state),
    builtin<previous>("prev(): tentative void"), builtin<next>("next(): tentative void"),
    builtin<valid>("valid(): tentative bool").only(on_state),
    builtin<read_text>("unserialize(string $data): tentative void"),
    builtin<write_text>("serialize(): tentative string"), builtin<save>("__serialize(): tentative array"),
    builtin<restore>("__unserialize(array $data): tentative void"));

constexpr auto queue_members =
    builtin_table(builtin<push>("enqueue(mixed $value): tentative void").only(on_state),
                  builtin<shift>("dequeue(): tentative mixed").only(on_state | effect::may_throw));

constexpr auto classes = builtin_table(
    builtin_class<List>("class SplDoublyLinkedList implements Iterator, Countable, ArrayAccess, Serializable",
                        list_members),
    builtin_class("class SplQueue extends SplDoublyLinkedList", queue_members),
    builtin_class("class SplStack extends SplDoublyLinkedList"));

}  // namespace

extern constexpr Builtins spl_list_builtins{.classes = classes};

}  // namespace minphp
