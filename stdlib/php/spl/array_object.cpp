// The methods of ArrayObject, ArrayIterator and RecursiveArrayIterator.
#include "stdlib/php/spl/array_storage.h"
#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

ArrayStorage& storage_of(Call& call) { return call.state<ArrayStorage>(); }

void set_flags(Call& call, std::int64_t flags) {
  storage_of(call).flags = (storage_of(call).flags & ArrayStorage::IsSelf) | (flags & ArrayStorage::PublicFlags);
}
std::int64_t get_flags(Call& call) { return storage_of(call).flags & ArrayStorage::PublicFlags; }

void construct_iterator(Call& call, const Value& array, std::int64_t flags) {
  if (call.argument_count() == 0 || !storage_of(call).may_change(call.vm())) return;
  if (storage_of(call).adopt(call, array, call.argument_count() == 1))
    storage_of(call).flags |= flags & ArrayStorage::PublicFlags;
}

void construct_object(Call& call, const Value& array, std::int64_t flags, const String& /*iterator_class*/) {
  if (call.argument_count() > 2) storage_of(call).iterator_class = class_argument(call, 3, "ArrayIterator");
  if (!call.failed()) construct_iterator(call, array, flags);
}

bool offset_exists(Call& call, const Value& key) { return storage_of(call).find(call.vm(), key) != nullptr; }
Value offset_get(Call& call, const Value& key) { return storage_of(call).get(call.vm(), key, Access::Read); }
void offset_set(Call& call, const Value& key, const Value& value) { storage_of(call).set(call.vm(), key, value); }
void offset_unset(Call& call, const Value& key) { storage_of(call).unset(call.vm(), key); }

void append(Call& call, const Value& value) {
  if (storage_of(call).root().plain_object() != nullptr) return storage_of(call).set(call.vm(), nullptr, value);
  storage_of(call).write_element(call.vm(), call.self(), {}, value);
}

Array get_copy(Call& call) { return storage_of(call).to_array(call.vm()); }
std::int64_t count(Call& call) { return storage_of(call).count(); }

// Each sorting method has the name and the argument of the function that does its work.
bool sort_with(Call& call, const Value& argument) {
  storage_of(call).sort(call.vm(), call.frame().function->name, argument);
  return true;
}
bool sort(Call& call) { return sort_with(call, {}); }

Result<Array> exchange(Call& call, const Value& array) {
  if (!storage_of(call).may_change(call.vm())) return Failed{};
  Array old = get_copy(call);
  storage_of(call).adopt(call, array, true);
  return old;
}

void set_iterator_class(Call& call, const String& /*name*/) {
  if (Class* klass = class_argument(call, 1, "ArrayIterator")) storage_of(call).iterator_class = klass;
}

Class& iterator_class(Call& call) {
  Class* chosen = storage_of(call).iterator_class;
  return chosen != nullptr ? *chosen : call.vm().registry.builtin_class("ArrayIterator");
}
String get_iterator_class(Call& call) { return iterator_class(call).name; }

ObjectRef get_iterator(Call& call) {
  ObjectRef iterator = instantiate(call.vm(), iterator_class(call));
  if (iterator) {
    iterator->state<ArrayStorage>().flags = get_flags(call);
    iterator->state<ArrayStorage>().follow(storage_of(call));
  }
  return iterator;
}

Array debug_info(Call& call) {
  Array shown = mangled_properties(call.vm(), call.self());
  if (storage_of(call).backing.is_null()) return shown;
  show_private(call.heap(), shown, call.frame().scope()->name, "storage", storage_of(call).backing);
  return shown;
}

String write_text(Call& call) {
  StringBuilder out(call.heap());
  Serializer serializer(call.vm());
  serializer.write(out << "x:", storage_of(call).flags);
  if (const Value backing = storage_of(call).backing; !backing.is_null()) {
    serializer.write(out, backing);
    out << ';';
  }
  if (!call.failed()) serializer.write(out << "m:", saved_properties(call.vm(), call.self()));
  return out.finish();
}

// `backing` is unused if the flags say that the object holds itself.
bool restore_backing(Call& call, std::int64_t flags, const Value& backing) {
  ArrayStorage& storage = storage_of(call);
  if (!storage.may_change(call.vm())) return false;
  set_flags(call, flags);
  if ((flags & ArrayStorage::IsSelf) == 0) return storage.adopt(call, backing, true);
  storage.adopt(call, Array(), false);
  storage.flags |= ArrayStorage::IsSelf;
  storage.backing = nullptr;
  return true;
}

Result<void> read_text(Call& call, std::string_view text) {
  if (text.empty() || !storage_of(call).may_change(call.vm())) return {};
  Unserializer reader(call.vm(), text);
  const auto malformed = [&] { return malformed_text(call.vm(), reader.offset(), text); };
  const Value flags = reader.accept("x") && reader.accept(":") ? reader.read() : Value();
  if (!flags.is_int()) return malformed();
  const bool is_self = (flags.as_int() & ArrayStorage::IsSelf) != 0;
  if (!is_self && reader.rest().find_first_of("aOCr") != 0) return malformed();
  const Value backing = is_self ? Array() : reader.read();
  if (!backing.is_array() && !backing.is_object()) return malformed();
  if (!restore_backing(call, flags.as_int(), backing)) return Failed{};
  const Value properties =
      (is_self || reader.accept(";")) && reader.accept("m") && reader.accept(":") ? reader.read() : Value();
  if (!properties.is_array()) return malformed();
  restore_properties(call.vm(), call.self(), properties.as_array());
  return {};
}

Array save(Call& call) {
  const ArrayStorage& storage = storage_of(call);
  const bool has_own_class = storage.iterator_class != nullptr && storage.iterator_class->parent != nullptr;
  return Array::list(call.heap(), Arguments{storage.flags, storage.backing, saved_properties(call.vm(), call.self()),
                                            has_own_class ? Value(storage.iterator_class->name) : nullptr});
}

Result<void> restore(Call& call, const Array& data) {
  Vm& vm = call.vm();
  const Value flags = saved_field(data, 0);
  const Value backing = saved_field(data, 1);
  const Value properties = saved_field(data, 2);
  const Value class_name = saved_field(data, 3);
  if (!flags.is_int() || backing.is_undefined() || !properties.is_array() ||
      (class_name.is_set() && !class_name.is_string())) {
    return ill_typed_data(vm);
  }
  if ((flags.as_int() & ArrayStorage::IsSelf) == 0 && !backing.is_array() && !backing.is_object()) {
    return vm.throw_new("InvalidArgumentException", "Passed variable is not an array or object");
  }
  if (restore_backing(call, flags.as_int(), backing)) restore_properties(vm, call.self(), properties.as_array());
  if (vm.failed() || !class_name.is_string()) return {};
  Class* klass = vm.registry.find_class(class_name.as_string());
  if (klass == nullptr || !klass->is_subtype_of("ArrayIterator")) {
    return vm.throw_new("InvalidArgumentException", "Cannot deserialize ArrayObject with iterator class '",
                        class_name.as_string(), "'; ",
                        klass == nullptr                   ? "no such class exists"
                        : klass->is_subtype_of("Iterator") ? "this class is not derived from ArrayIterator"
                                                           : "this class does not implement the Iterator interface");
  }
  storage_of(call).iterator_class = klass;
  return {};
}

void rewind(Call& call) { storage_of(call).cursor.position = 0; }
bool valid(Call& call) { return storage_of(call).current() != nullptr; }
Value key(Call& call) { return storage_of(call).current_key(); }
void next(Call& call) { storage_of(call).advance(); }

Value current(Call& call) {
  const Value* element = storage_of(call).current();
  return element != nullptr ? element->dereferenced() : nullptr;
}

void seek(Call& call, std::int64_t offset) {
  ArrayStorage& storage = storage_of(call);
  if (offset >= 0) {
    const Value& backing = storage.root().backing;
    if (backing.is_array() && backing.as_array().size() == backing.as_array()->end_position()) {
      storage.cursor.position = static_cast<std::uint32_t>(std::min<std::int64_t>(offset, backing.as_array().size()));
    } else {
      rewind(call);
      for (std::int64_t step = 0; step < offset && valid(call); ++step) storage.advance();
    }
    if (valid(call)) return;
  }
  call.vm().throw_new("OutOfBoundsException", "Seek position ", offset, " is out of range");
}

bool has_children(Call& call) {
  const Value element = current(call);
  return element.is_array() || (element.is_object() && (get_flags(call) & ArrayStorage::ChildArraysOnly) == 0);
}

Value get_children(Call& call) {
  if (!valid(call)) return nullptr;
  Value element = current(call);
  if (element.is_object() && !has_children(call)) return nullptr;
  if (element.is_object() && element.as_object().is_instance_of(call.self().klass())) return element;
  Class& klass = call.self().klass();
  if (!element.is_array() || is_overridden(klass.magic.constructor))
    return construct_same_class(call, {element, get_flags(call)});
  const ObjectRef children = instantiate(call.vm(), klass);
  if (children) {
    children->state<ArrayStorage>().backing = std::move(element);
    children->state<ArrayStorage>().flags = get_flags(call);
  }
  return children;
}

template <typename... Own>
consteval auto members_with(Builtin constructor, Own... own) {
  return builtin_table(
      member("const int STD_PROP_LIST = 1"), member("const int ARRAY_AS_PROPS = 2"), constructor,
      builtin<offset_exists>("offsetExists(mixed $key): tentative bool"),
      builtin<offset_get>("offsetGet(mixed $key): tentative mixed"),
      builtin<offset_set>("offsetSet(mixed $key, mixed $value): tentative void"),
      builtin<offset_unset>("offsetUnset(mixed $key): tentative void"),
      builtin<append>("append(mixed $value): tentative void"), builtin<get_copy>("getArrayCopy(): tentative array"),
      builtin<count>("count(): tentative int").only(on_state), builtin<get_flags>("getFlags(): tentative int"),
      builtin<set_flags>("setFlags(int $flags): tentative void"),
      builtin<sort_with>("asort(int $flags = SORT_REGULAR): tentative true"),
      builtin<sort_with>("ksort(int $flags = SORT_REGULAR): tentative true"),
      builtin<sort_with>("uasort(callable $callback): tentative true"),
      builtin<sort_with>("uksort(callable $callback): tentative true"), builtin<sort>("natsort(): tentative true"),
      builtin<sort>("natcasesort(): tentative true"), builtin<read_text>("unserialize(string $data): tentative void"),
      builtin<write_text>("serialize(): tentative string"), builtin<save>("__serialize(): tentative array"),
      builtin<restore>("__unserialize(array $data): tentative void"), own...,
      builtin<debug_info>("__debugInfo(): tentative array"));
}

constexpr auto object_members = members_with(
    builtin<construct_object>(
        R"(__construct(object|array $array = [], int $flags = 0, string $iteratorClass = "ArrayIterator"))"),
    builtin<get_iterator>("getIterator(): tentative Iterator"),
    builtin<exchange>("exchangeArray(object|array $array): tentative array"),
    builtin<set_iterator_class>("setIteratorClass(string $iteratorClass): tentative void"),
    builtin<get_iterator_class>("getIteratorClass(): tentative string"));

constexpr auto iterator_members = members_with(
    builtin<construct_iterator>("__construct(object|array $array = [], int $flags = 0)"),
    builtin<rewind>("rewind(): tentative void").only(on_state),
    builtin<current>("current(): tentative mixed").only(on_state),
    builtin<key>("key(): tentative string|int|null").only(on_state),
    builtin<next>("next(): tentative void").only(on_state), builtin<valid>("valid(): tentative bool").only(on_state),
    builtin<seek>("seek(int $offset): tentative void"));

constexpr auto recursive_members = builtin_table(
    member("const int CHILD_ARRAYS_ONLY = 4"), builtin<has_children>("hasChildren(): tentative bool").only(on_state),
    builtin<get_children>("getChildren(): tentative ?RecursiveArrayIterator"));

constexpr auto classes = builtin_table(
    builtin_class<ArrayStorage>("class ArrayObject implements IteratorAggregate, ArrayAccess, Serializable, Countable",
                                object_members),
    builtin_class<ArrayStorage>("class ArrayIterator implements SeekableIterator, ArrayAccess, Serializable, Countable",
                                iterator_members),
    builtin_class("class RecursiveArrayIterator extends ArrayIterator implements RecursiveIterator",
                  recursive_members));

}  // namespace

extern constexpr Builtins spl_array_object_builtins{.classes = classes};

}  // namespace minphp
