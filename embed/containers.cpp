// The elements of arrays and the properties of objects, as the host reads and writes them.
//
// Most of that can neither fail nor run PHP code, and is done without an entry into the engine. Arrays that the host
// builds key by key become records, as a decoder's do, so that a script reads them as quickly as its own.
#include "embed/core.h"
#include "vm/semantics/iteration.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/references.h"

namespace minphp::api {
namespace detail {
namespace {

// Gives `make(heap)`, an array of `count` elements that take `each` bytes.
template <typename Make>
[[gnu::always_inline]] inline Result<Value> make_admitted(Engine& engine, std::size_t count, std::size_t each,
                                                          Make make) {
  Link* const link = Core::link_of(engine);
  if (!is_alive(link)) return engine_is_gone();
  if (count > ArrayData::max_size || !link->core->vm.heap.has_plenty_for(count * each)) [[unlikely]] {
    // The array is made afterwards, since the end of an entry may run code that must not see it unwritten.
    Result<Value> admitted = enter(link, [count, each](Core& core) {
      Heap& heap = core.vm.heap;
      return php::Value(count <= ArrayData::max_size ? heap.admit(count, each) : heap.refuse(SIZE_MAX));
    });
    if (!admitted) return admitted;
  }
  return handle_of(*link, make(link->core->vm.heap));
}

}  // namespace

Result<Value> make_array(Engine& engine, std::size_t capacity) {
  // Engine::array() gives no size, and is mostly for a record of a few fields.
  constexpr std::size_t usual_fields = 4;
  return make_admitted(engine, capacity, sizeof(php::Value),
                       [capacity](Heap& heap) { return Array(heap, capacity > 0 ? capacity : usual_fields); });
}

Result<Value> make_map(Engine& engine, std::size_t capacity) {
  return make_admitted(engine, capacity, sizeof(ArrayData::Bucket),
                       [capacity](Heap& heap) { return Array::for_fields(heap, capacity); });
}

Result<Value> make_unwritten_list(Engine& engine, std::size_t size, Slot*& slots) {
  return make_admitted(engine, size, sizeof(php::Value), [size, &slots](Heap& heap) {
    Array list(heap, size);
    slots = reinterpret_cast<Slot*>(list->push_slots(static_cast<std::uint32_t>(size)));
    return list;
  });
}

static_assert(Slot::reference == tag::reference && Slot::uncounted_string == tag::of(Type::String));
static_assert(offsetof(ArrayData::Bucket, integer) == sizeof(Slot) && sizeof(ArrayData::Bucket) == 2 * sizeof(Slot));

Elements elements_of(const Value& array) {
  const ArrayData& own = *inner(array).as_array();
  if (own.empty()) return {};
  // A shape's keys follow it.
  return {.values = reinterpret_cast<const Slot*>(&own.value_at(0)),
          .names = own.is_record() ? reinterpret_cast<const void* const*>(&own.shape() + 1) : nullptr,
          .end = own.end_position(),
          .stride = own.is_hash_table() ? 2U : 1U};
}

Slot referred_to(const Slot& reference) {
  const php::Value& held = reinterpret_cast<const php::Value&>(reference).dereferenced();
  return {held.as_int(), held.tag()};
}

std::span<const Slot> adjacent_elements(const Value& array) {
  if (!inner(array).is_array() || !is_alive(Access::link(array))) return {};
  const ArrayData& elements = *inner(array).as_array();
  if (!elements.is_dense() && !elements.is_record()) return {};
  return {reinterpret_cast<const Slot*>(elements.list_values().data()), elements.size()};
}

Failure check_list(const Value& value, std::size_t size) {
  if (!inner(value).is_array() || !is_alive(Access::link(value))) return mismatch("array", value);
  const ArrayData& array = *inner(value).as_array();
  if (array.size() != size) return wrong_size(size, array.size());
  return array.is_dense() || array.is_list() ? Failure() : unfit("must be a list");
}

}  // namespace detail

namespace {

using detail::Access;
using detail::Core;
using detail::inner;
using detail::Link;
using detail::Slot;

constexpr Slot not_found_quickly{0, Slot::nothing};

bool is_container(const Value& value) { return inner(value).is_array() || inner(value).is_object(); }

Slot slot_in(const php::Value& value) { return {value.as_int(), value.tag()}; }
Slot found_or_null(const php::Value* element) { return element != nullptr ? slot_in(element->dereferenced()) : Slot(); }

String name_of(Heap& heap, const Key& key) {
  return key.is_text ? String(heap, key.text) : String::of_int(heap, key.integer);
}

detail::Failure unsound_key() {
  return detail::usage_error("The key is a null pointer, or a number that is no PHP int");
}

// For a record's key, which is short. It makes no call.
[[gnu::always_inline]] inline bool is_spelt(const StringData& own, std::string_view name) {
  const std::string_view text = own.view();
  if (text.size() != name.size()) return false;
  if (text.size() < 4) {
    return text.empty() ||
           (text[0] == name[0] && text[text.size() / 2] == name[text.size() / 2] && text.back() == name.back());
  }
  const std::size_t last = text.size() - 4;
  for (std::size_t at = 0; at < last; at += 4) {
    if (half_word_at(text, at) != half_word_at(name, at)) return false;
  }
  return half_word_at(text, last) == half_word_at(name, last);
}

bool may_be_integer(std::string_view name) { return !name.empty() && php::Key::may_be_integer(name.data()); }

// A host mostly reads the fields of a record in order, so the search starts after the last one that it has read.
[[gnu::always_inline]] inline Slot field_of(const ArrayData& record, std::string_view name, std::uint32_t& next_field) {
  const php::Shape& shape = record.shape();
  std::uint32_t position = next_field;
  for (std::uint32_t tried = 0; tried < shape.size(); ++tried, ++position) {
    if (position >= shape.size()) position = 0;
    if (!is_spelt(*shape.key_at(position), name)) continue;
    next_field = position + 1;
    return found_or_null(&record.list_values()[position]);
  }
  return {};
}

// The same for a hash table, as a literal is, of which it tries only that one element before it hashes the name.
Slot element_of(const ArrayData& table, std::string_view name, std::uint32_t& next_field) {
  if (table.is_hash_table() && !table.empty() && !may_be_integer(name)) {
    const std::uint32_t position = next_field < table.end_position() ? next_field : 0;
    const ArrayData::Bucket& bucket = table.bucket_at(position);
    if (bucket.string != nullptr && is_spelt(*bucket.string, name)) {
      next_field = position + 1;
      return found_or_null(&bucket.value);
    }
  }
  const php::Value* const found = table.find_text(name);
  if (found != nullptr) next_field = table.position_of(found) + 1;
  return found_or_null(found);
}

[[gnu::noinline]] Slot peek_in_general(const php::Value& container, std::string_view name, std::uint32_t& next_field) {
  if (container.is_array()) return element_of(*container.as_array(), name, next_field);
  if (!container.is_object()) return not_found_quickly;
  Object& object = container.as_object();
  const Property* const property = object.klass().properties.find(name);
  const bool is_plain = property != nullptr && !property->has_hooks() && property->slot != Property::no_slot &&
                        !property->is(modifier::is_private | modifier::is_protected) &&
                        object.builtin_state() == nullptr;
  return is_plain ? slot_in(object.slot(property->slot).dereferenced()) : not_found_quickly;
}

// The array, if the host can add to it without copying it. Otherwise null.
[[gnu::always_inline]] inline ArrayData* array_to_fill(const Value& handle) {
  const php::Value& self = inner(handle);
  const bool is_own = self.tag() == tag::array && is_alive(Access::link(handle)) && self.counted()->is_unique();
  return is_own ? self.as_array().get() : nullptr;
}

[[gnu::always_inline]] inline php::Value take(Value& value) {
  const Slot slot = Access::leak(value);
  return php::Value::adopt({slot.tag, slot.payload});
}

[[gnu::noinline]] Result<void> keep_house_in_entry(Link& link) {
  const auto check = [](Core& core) {
    core.vm.housekeeping.check_memory();
    return php::Value();
  };
  return detail::enter(&link, check).failure();
}

// After a write without an entry. If the heap has grown much, it takes one to look at the memory limit.
[[gnu::always_inline]] inline Result<void> keep_house(Link& link) {
  const Vm& vm = link.core->vm;
  if (!vm.housekeeping.is_wanted || vm.entries.depth > 0) [[likely]] {
    return {};
  }
  return keep_house_in_entry(link);
}

// False, with nothing done, if the element that it would replace might have a destructor or a type to check.
bool set_quietly(ArrayData& array, const Key& key, Value& value) {
  const String name = key.is_text ? String(array.heap(), key.text) : String();
  const php::Key own = key.is_text ? php::Key(name) : php::Key(key.integer);
  if (php::Value* const old = array.find(own)) {
    if (old->is_counted() && !old->is_string()) return false;
    *old = take(value);
  } else if (own.is_string() && array.takes_fields()) {
    array.add_field(name.get(), take(value), key.is_literal ? Founding::Always : Founding::IfRepeated);
  } else {
    array.add(own, take(value));
  }
  return true;
}

// `key` is null to append.
[[gnu::noinline]] Result<void> write_in_general(Value& handle, const Key* key, Value& value) {
  if (key == nullptr ? !inner(handle).is_array() : !is_container(handle)) {
    return detail::mismatch(key == nullptr ? "array" : "array|object", handle);
  }
  if (key != nullptr && !key->is_sound) return unsound_key();
  Link* const link = Access::link(handle);
  // Converting the value has run the host's code, which may have put anything into the handle.
  if (detail::Failure failure = check_usable(link, value)) return failure;
  if (ArrayData* array = key != nullptr ? array_to_fill(handle) : nullptr; array && set_quietly(*array, *key, value)) {
    return keep_house(*link);
  }
  const auto store = [&handle, key, &value](Core& core) -> php::Value {
    Vm& vm = core.vm;
    auto& self = const_cast<php::Value&>(inner(handle));
    php::Value element = take(value);
    if (self.is_object()) {
      const ObjectRef object(&self.as_object());
      write_property(vm, *object, name_of(vm.heap, *key), std::move(element), nullptr);
    } else if (key != nullptr) {
      ArrayData& array = self.edit_array(vm.heap);
      assign(vm, key->is_text ? array.find_or_add(String(vm.heap, key->text)) : array.find_or_add(key->integer),
             element);
    } else if (self.edit_array(vm.heap).append(std::move(element)) == nullptr) {
      vm.throw_error("Cannot add element to the array as the next element is already occupied");
    }
    return {};
  };
  return detail::enter(link, store).failure();
}

// An entry that is part of a conversion, whose count of bytes goes on; see Conversion::check_unusual().
template <typename Work>
[[gnu::always_inline]] inline Result<Value> enter_to_read(Link* link, Work work) {
  const bool is_same_turn = is_alive(link) && link->core->conversion_turn == link->core->vm.coroutines.turn;
  return detail::enter_in_passing(link, [is_same_turn, &work](Core& core) {
    if (is_same_turn) core.conversion_turn = core.vm.coroutines.turn;
    return work(core);
  });
}

// These stop when `visit(key, value)` gives false.
template <typename Visit>
void walk_array(Core& core, const Array& items, Visit visit) {
  for (const auto [key, element] : items) {
    const Tag string_tag = key.is_string() && key.as_string()->is_immortal() ? tag::of(Type::String) : tag::string;
    const Slot own = key.is_int() ? Slot{key.as_int(), Slot::integer}
                                  : Slot{reinterpret_cast<std::int64_t>(key.as_string()), string_tag};
    const detail::Borrowed name(own, &core.link);
    // The array holds its elements still, but not what a reference among them holds.
    if (element.is_reference() ? !visit(name.get(), core.wrap(element))
                               : !visit(name.get(), detail::Borrowed(slot_in(element), &core.link).get())) {
      return;
    }
  }
}

template <typename Visit>
void walk_traversable(Core& core, Object& traversable, Visit visit) {
  Vm& vm = core.vm;
  const Ref<Iteration> iteration = iterate(vm, traversable);
  if (iteration) iteration->rewind(vm);
  while (!vm.failed() && iteration->valid(vm)) {
    php::Value value = iteration->current(vm);
    if (vm.failed() || !visit(core.wrap(iteration->key(vm)), core.wrap(std::move(value)))) return;
    iteration->next(vm);
  }
}

}  // namespace

Result<void> detail::add_batch(Value& array, const std::string_view* keys, Value* values, std::size_t count) {
  if (!is_alive(Access::link(array))) return engine_is_gone();
  ArrayData& table = *inner(array).as_array();
  Heap& heap = table.heap();
  std::array<String, keys_in_batch> names;
  for (std::size_t index = 0; index < count; ++index) names[index] = String(heap, keys[index]);
  for (std::size_t index = 0; index < count; ++index) static_cast<void>(names[index]->hash());
  // The value of a repeated key stays with the caller.
  for (std::size_t index = 0; index < count; ++index) {
    if (const php::Key key(names[index]); table.find(key) == nullptr) table.add(key, take(values[index]));
  }
  return keep_house(*Access::link(array));
}

Slot Value::peek(std::string_view name) const {
  if (!is_alive(link_)) return not_found_quickly;
  const php::Value& self = inner(*this);
  if (self.is_array() && self.as_array()->is_record() && !may_be_integer(name)) [[likely]] {
    return field_of(*self.as_array(), name, link_->core->next_field);
  }
  return peek_in_general(self, name, link_->core->next_field);
}

Slot Value::peek(std::int64_t index) const {
  if (!is_alive(link_) || !inner(*this).is_array()) return not_found_quickly;
  return found_or_null(inner(*this).as_array()->find(index));
}

Result<Value> Value::read(const Key& key) const {
  if (!is_container(*this)) return detail::mismatch("array|object", *this);
  if (!key.is_sound) return unsound_key();
  // peek() finds any element of a live array.
  return enter_to_read(link_, [this, &key](Core& core) -> php::Value {
    if (core.vm.stack_guard.overflows() || !core.vm.tick()) return {};
    const ObjectRef object(&inner(*this).as_object());
    return read_property(core.vm, *object, name_of(core.vm.heap, key), nullptr, php::Access::Quiet);
  });
}

Result<void> Value::write(const Key& key, Value& value) {
  // Records of one kind come one after another, so the key is mostly the one that followed these keys last time.
  if (ArrayData* const array = key.is_text && key.is_sound ? array_to_fill(*this) : nullptr) [[likely]] {
    php::Shape* const usual = array->usual_next_shape();
    if (usual != nullptr && is_spelt(*usual->last_key(), key.text) && !usual->has_numeric_key()) [[likely]] {
      array->push_field(*usual, take(value));
      return keep_house(*link_);
    }
  }
  return write_in_general(*this, &key, value);
}

Result<void> Value::push(Value& value) {
  ArrayData* const array = array_to_fill(*this);
  if (array == nullptr || !array->has_room_to_push()) [[unlikely]] {
    return write_in_general(*this, nullptr, value);
  }
  array->push_slot().initialize(take(value));
  return keep_house(*link_);
}

Result<void> Value::walk(void* context, Visitor visit) const {
  if (!is_container(*this)) return detail::mismatch("array|object", *this);
  Result<void> visited;
  std::exception_ptr thrown;
  Result<Value> walked = enter_to_read(link_, [&](Core& core) -> php::Value {
    Vm& vm = core.vm;
    const auto step = [&](const Value& key, const Value& value) {
      if (!vm.tick() || vm.failed()) return false;
      try {
        Result<void> result = visit(context, key, value);
        if (result) return !vm.failed();
        visited = std::move(result);
      } catch (...) {
        if (!core.postpone_unwinding()) thrown = std::current_exception();
      }
      return false;
    };
    if (vm.stack_guard.overflows()) return {};
    const php::Value self = inner(*this);
    if (self.is_object() && self.as_object().klass().has(php::Class::IsTraversable)) {
      walk_traversable(core, self.as_object(), step);
    } else {
      walk_array(core, self.is_array() ? self.as_array() : visible_properties(vm, self.as_object(), nullptr), step);
    }
    return {};
  });
  if (thrown) std::rethrow_exception(thrown);
  return walked ? std::move(visited) : std::move(walked).failure();
}

}  // namespace minphp::api
