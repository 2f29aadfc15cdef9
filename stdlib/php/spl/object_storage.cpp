// SplObjectStorage, and MultipleIterator, which keeps its iterators in the same way.
#include <algorithm>

#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

// Two tables under the same keys: an object's id, or what a subclass's getHash() gives.
struct ObjectStorage final : BuiltinState {
  void copy_from(Vm& vm, Object& original) {
    auto& from = original.state<ObjectStorage>();
    objects = from.objects;
    infos = from.infos;
    flags = from.flags;
    rewind(vm.heap);
  }
  void trace(Tracer& tracer) const override {
    tracer(objects);
    tracer(infos);
  }
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override {
    auto* theirs = state_if<ObjectStorage>(other);
    if (theirs == nullptr) return std::nullopt;
    if (objects.size() != theirs->objects.size()) return 1;
    const RecursionGuard guard(self);
    if (guard.is_recursive()) vm.throw_error("Nesting level too deep - recursive dependency?");
    for (const auto [key, object] : Array(objects)) {
      if (vm.failed() || !theirs->contains(key) || !loosely_equal(vm, info_at(key), theirs->info_at(key))) return 1;
    }
    return std::nullopt;
  }

  // Whether `$storage[$key]` can skip the method.
  static bool is_direct(Object& self, const Value& key) {
    return key.is_object() && self.klass().is_builtin() && self.klass().magic.offset_get != nullptr;
  }
  Value read_element(Vm& vm, Object& self, const Value& key, Access access) override {
    if (is_direct(self, key) && contains(key.as_object().id)) return info_at(key.as_object().id);
    return BuiltinState::read_element(vm, self, key, access);
  }
  void write_element(Vm& vm, Object& self, const Value& key, const Value& value) override {
    if (!is_direct(self, key)) return BuiltinState::write_element(vm, self, key, value);
    attach(vm, key.as_object(), value);
  }
  bool has_element(Vm& vm, Object& self, const Value& key, Presence presence) override {
    if (!is_direct(self, key)) return BuiltinState::has_element(vm, self, key, presence);
    return presence == Presence::IsTruthy ? is_truthy(info_at(key.as_object().id)) : contains(key.as_object().id);
  }
  void unset_element(Vm& vm, Object& self, const Value& key) override {
    if (!is_direct(self, key)) return BuiltinState::unset_element(vm, self, key);
    remove(vm.heap, key.as_object().id);
  }

  // Undefined on failure.
  Value key_of(Vm& vm, Object& object) {
    Object& self = Object::holding(*this);
    Function* get_hash = self.klass().is_builtin() || !self.is_instance_of("SplObjectStorage")
                             ? nullptr
                             : find_override(self, "getHash");
    if (get_hash == nullptr) return object.id;
    Value hash = call_method(vm, self, *get_hash, {ObjectRef(&object)});
    if (!hash.is_string() && !vm.failed()) {
      vm.type_error(self.klass().display_name(), "::getHash(): Return value must be of type string, ", value_name(hash),
                    " returned");
    }
    return vm.failed() ? Value() : hash;
  }

  [[nodiscard]] bool contains(Key key) const { return objects->find(key) != nullptr; }
  bool contains(Vm& vm, Object& object) {
    const Value key = key_of(vm, object);
    return !key.is_undefined() && contains(as_key(key));
  }
  [[nodiscard]] Value info_at(Key key) const {
    const Value* info = infos->find(key);
    return info != nullptr ? *info : nullptr;
  }
  void set_info(Heap& heap, Key key, const Value& info) {
    if (info.is_null() && infos->find(key) == nullptr) return;
    edit(heap, infos).set(key, info);
  }

  void attach(Vm& vm, Object& object, const Value& info) {
    const Value key = key_of(vm, object);
    if (key.is_undefined()) return;
    if (!contains(as_key(key))) edit(vm.heap, objects).add(as_key(key), ObjectRef(&object));
    set_info(vm.heap, as_key(key), info);
  }
  void detach(Vm& vm, Object& object) {
    const Value key = key_of(vm, object);
    if (!key.is_undefined()) remove(vm.heap, as_key(key));
  }
  void remove(Heap& heap, Key key) {
    if (!contains(key)) return;
    const Value info = infos.empty() ? Value() : infos.edit(heap).remove(key);
    objects.edit(heap).remove(key);
  }

  // The position is the internal pointer of `objects`, which follows its element.
  [[nodiscard]] bool is_valid() const { return objects->pointer() < objects->end_position(); }
  void rewind(Heap& heap) {
    index = 0;
    if (!objects->is_immortal()) objects.edit(heap).set_pointer(0);
  }
  void advance(Heap& heap) {
    ++index;
    if (is_valid()) objects.edit(heap).set_pointer(objects->pointer() + 1);
  }
  void retreat(Heap& heap) {
    --index;
    const std::uint32_t previous = objects->previous_position(objects->pointer());
    objects.edit(heap).set_pointer(previous == ArrayData::no_position ? 0 : previous);
  }

  Array objects;
  Array infos;  // a missing one is null
  std::int64_t index = 0;
  std::int64_t flags = 0;  // a MultipleIterator's

 private:
  // Ids are small integers, but come in no order: a packed array would not do.
  static ArrayData& edit(Heap& heap, Array& table) {
    if (table->is_immortal()) table = Array::hash(heap);
    return table.edit(heap);
  }
};

ObjectStorage& storage_of(Call& call) { return call.state<ObjectStorage>(); }

// Visits the entries as they are now, whatever the visits change, until one fails.
template <typename Visit>
void for_each_entry(Vm& vm, const ObjectStorage& storage, Visit visit) {
  const Array infos = storage.infos;
  for (const auto [key, object] : Array(storage.objects)) {
    const Value* info = infos->find(key);
    visit(object, info != nullptr ? *info : nullptr);
    if (vm.failed()) return;
  }
}

std::int64_t size(Call& call) { return storage_of(call).objects.size(); }
void attach(Call& call, Object& object, const Value& info) { storage_of(call).attach(call.vm(), object, info); }
bool contains(Call& call, Object& object) { return storage_of(call).contains(call.vm(), object); }
void rewind(Call& call) { storage_of(call).rewind(call.heap()); }

void detach(Call& call, Object& object) {
  storage_of(call).detach(call.vm(), object);
  rewind(call);
}

bool is_object_argument(Call& call, const Value& object) {
  return object.is_object() || coerce_argument(call, 1, "object");
}
bool offset_exists(Call& call, const Value& object) {
  return is_object_argument(call, object) && contains(call, object.as_object());
}
void offset_set(Call& call, const Value& object, const Value& info) {
  if (is_object_argument(call, object)) attach(call, object.as_object(), info);
}
void offset_unset(Call& call, const Value& object) {
  if (is_object_argument(call, object)) detach(call, object.as_object());
}

Result<Value> offset_get(Call& call, const Value& object) {
  const Value key = is_object_argument(call, object) ? storage_of(call).key_of(call.vm(), object.as_object()) : Value();
  if (key.is_undefined()) return Failed{};
  if (!storage_of(call).contains(as_key(key)))
    return call.vm().throw_new("UnexpectedValueException", "Object not found");
  return storage_of(call).info_at(as_key(key));
}

std::int64_t add_all(Call& call, Object& other) {
  for_each_entry(call.vm(), other.state<ObjectStorage>(),
                 [&](const Value& object, const Value& info) { attach(call, object.as_object(), info); });
  storage_of(call).index = 0;
  return size(call);
}

std::int64_t remove_all(Call& call, Object& other) {
  for_each_entry(call.vm(), other.state<ObjectStorage>(), [&](const Value& object, const Value& /*info*/) {
    storage_of(call).detach(call.vm(), object.as_object());
  });
  rewind(call);
  return size(call);
}

std::int64_t remove_all_except(Call& call, Object& other) {
  for_each_entry(call.vm(), storage_of(call), [&](const Value& object, const Value& /*info*/) {
    if (!other.state<ObjectStorage>().contains(call.vm(), object.as_object()) && !call.failed())
      storage_of(call).detach(call.vm(), object.as_object());
  });
  rewind(call);
  return size(call);
}

bool valid(Call& call) { return storage_of(call).is_valid(); }
std::int64_t key(Call& call) { return storage_of(call).index; }
void next(Call& call) { storage_of(call).advance(call.heap()); }
Key current_key(Call& call) { return storage_of(call).objects->key_at(storage_of(call).objects->pointer()); }
Value get_info(Call& call) { return valid(call) ? storage_of(call).info_at(current_key(call)) : nullptr; }
std::int64_t count(Call& call, std::int64_t /*mode*/) { return size(call); }

void set_info(Call& call, const Value& info) {
  if (valid(call)) storage_of(call).set_info(call.heap(), current_key(call), info);
}

Result<Value> current(Call& call) {
  if (!valid(call)) return call.vm().throw_new("RuntimeException", "Called current() on invalid iterator");
  return storage_of(call).objects->value_at(storage_of(call).objects->pointer());
}

Result<void> seek(Call& call, std::int64_t offset) {
  if (offset < 0 || offset >= size(call))
    return call.vm().throw_new("OutOfBoundsException", "Seek position ", offset, " is out of range");
  if (offset <= key(call) / 2) rewind(call);
  while (key(call) > offset) storage_of(call).retreat(call.heap());
  while (key(call) < offset) next(call);
  return {};
}

Value get_hash(Call& call, Object& object) { return call_function(call.vm(), "spl_object_hash", {ObjectRef(&object)}); }

Array debug_info(Call& call) {
  Array entries(call.heap());
  for_each_entry(call.vm(), storage_of(call), [&](const Value& object, const Value& info) {
    entries->append(make_record(call.heap(), {{"obj", object}, {"inf", info}}));
  });
  Array shown = mangled_properties(call.vm(), call.self());
  show_private(call.heap(), shown, "SplObjectStorage", "storage", entries);
  return shown;
}

String write_text(Call& call) {
  StringBuilder out(call.heap());
  Serializer serializer(call.vm());
  serializer.write(out << "x:", size(call));
  for_each_entry(call.vm(), storage_of(call), [&](const Value& object, const Value& info) {
    serializer.write(out, object);
    if (!call.failed()) serializer.write(out << ',', info);
    out << ';';
  });
  if (!call.failed()) serializer.write(out << "m:", saved_properties(call.vm(), call.self()));
  return out.finish();
}

Result<void> read_text(Call& call, std::string_view text) {
  if (text.empty()) return {};
  Unserializer reader(call.vm(), text);
  const auto malformed = [&] { return malformed_text(call.vm(), reader.offset(), text); };
  const Value entries = reader.accept("x") && reader.accept(":") ? reader.read() : Value();
  if (!entries.is_int() || entries.as_int() < 0) return malformed();
  for (std::int64_t done = 0; done < entries.as_int(); ++done) {
    if (reader.rest().find_first_of("OCr") != 0) return malformed();
    const Value object = reader.read();
    const Value info = !object.is_undefined() && reader.accept(",") ? reader.read() : nullptr;
    if (!object.is_object() || info.is_undefined()) return malformed();
    attach(call, object.as_object(), info);
    if (!reader.accept(";")) return malformed();
  }
  const Value properties = reader.accept("m") && reader.accept(":") ? reader.read() : Value();
  if (!properties.is_array()) return malformed();
  restore_properties(call.vm(), call.self(), properties.as_array());
  return {};
}

Array save(Call& call) {
  Array entries(call.heap());
  for_each_entry(call.vm(), storage_of(call), [&](const Value& object, const Value& info) {
    entries->append(object);
    entries->append(info);
  });
  return Array::list(call.heap(), Arguments{entries, saved_properties(call.vm(), call.self())});
}

Result<void> restore(Call& call, const Array& data) {
  const Value entries = saved_field(data, 0);
  const Value properties = saved_field(data, 1);
  if (!entries.is_array() || !properties.is_array()) return ill_typed_data(call.vm());
  if (entries.as_array().size() % 2 != 0) return call.vm().throw_new("Exception", "Odd number of elements");
  Value object;
  for (const auto [index, value] : entries.as_array()) {
    if (object.is_undefined()) {
      object = value.dereferenced();
      continue;
    }
    if (!object.is_object()) return call.vm().throw_new("Exception", "Non-object key");
    attach(call, std::exchange(object, {}).as_object(), Value(value.dereferenced()));
    if (call.failed()) return Failed{};
  }
  restore_properties(call.vm(), call.self(), properties.as_array());
  return {};
}

// MultipleIterator

constexpr std::int64_t need_all = 1;
constexpr std::int64_t keys_associative = 2;

std::int64_t get_flags(Call& call) { return storage_of(call).flags; }
void set_flags(Call& call, std::int64_t flags) { storage_of(call).flags = flags; }

Result<void> attach_iterator(Call& call, Object& iterator, const Value& info) {
  for (const auto [key, taken] : storage_of(call).infos) {
    if (info.is_set() && identical(call.vm(), info, taken))
      return call.vm().throw_new("InvalidArgumentException", "Key duplication error");
  }
  attach(call, iterator, info);
  return {};
}

// Calls the method of the same name on each iterator.
void forward_to_all(Call& call) {
  for_each_entry(call.vm(), storage_of(call), [&](const Value& iterator, const Value& /*info*/) {
    call_method(call.vm(), iterator.as_object(), call.frame().function->name);
  });
}

bool are_valid(Call& call) {
  const bool needs_all = (get_flags(call) & need_all) != 0;
  for (const auto [key, iterator] : Array(storage_of(call).objects)) {
    if (call_method(call.vm(), iterator.as_object(), "valid").is_true() != needs_all) return !needs_all;
  }
  return needs_all && size(call) > 0;
}

// Gathers what the method of the same name gives on each iterator.
Result<Array> gather(Call& call) {
  Vm& vm = call.vm();
  const std::string_view method = call.frame().function->name;
  if (size(call) == 0) return vm.throw_new("RuntimeException", "Called ", method, "() on an invalid iterator");
  Array gathered(vm.heap);
  for_each_entry(vm, storage_of(call), [&](const Value& iterator, const Value& info) {
    const bool is_valid = call_method(vm, iterator.as_object(), "valid").is_true();
    const Value value = is_valid ? call_method(vm, iterator.as_object(), method) : nullptr;
    if (vm.failed()) return;
    if (!is_valid && (get_flags(call) & need_all) != 0) {
      vm.throw_new("RuntimeException", "Called ", method, "() with non valid sub iterator");
    } else if ((get_flags(call) & keys_associative) == 0) {
      gathered->append(value);
    } else if (info.is_null()) {
      vm.throw_new("InvalidArgumentException", "Sub-Iterator is associated with NULL");
    } else {
      gathered->set(as_key(info), value);
    }
  });
  return gathered;
}

constexpr auto storage_members = builtin_table(
    builtin<attach>("attach(object $object, mixed $info = null): tentative void deprecated since 8.5, use method "
                    "SplObjectStorage::offsetSet() instead"),
    builtin<detach>("detach(object $object): tentative void deprecated since 8.5, use method "
                    "SplObjectStorage::offsetUnset() instead"),
    builtin<contains>("contains(object $object): tentative bool deprecated since 8.5, use method "
                      "SplObjectStorage::offsetExists() instead"),
    builtin<add_all>("addAll(SplObjectStorage $storage): tentative int"),
    builtin<remove_all>("removeAll(SplObjectStorage $storage): tentative int"),
    builtin<remove_all_except>("removeAllExcept(SplObjectStorage $storage): tentative int"),
    builtin<get_info>("getInfo(): tentative mixed"), builtin<set_info>("setInfo(mixed $info): tentative void"),
    builtin<count>("count(int $mode = COUNT_NORMAL): tentative int"), builtin<rewind>("rewind(): tentative void"),
    builtin<valid>("valid(): tentative bool"), builtin<key>("key(): tentative int"),
    builtin<current>("current(): tentative object"), builtin<next>("next(): tentative void"),
    builtin<seek>("seek(int $offset): void"), builtin<read_text>("unserialize(string $data): tentative void"),
    builtin<write_text>("serialize(): tentative string"),
    builtin<offset_exists>("offsetExists($object): tentative bool"),
    builtin<offset_get>("offsetGet($object): tentative mixed"),
    builtin<offset_set>("offsetSet($object, mixed $info = null): tentative void"),
    builtin<offset_unset>("offsetUnset($object): tentative void"),
    builtin<get_hash>("getHash(object $object): tentative string"), builtin<save>("__serialize(): tentative array"),
    builtin<restore>("__unserialize(array $data): tentative void"),
    builtin<debug_info>("__debugInfo(): tentative array"));

constexpr auto multiple_members = builtin_table(
    member("const int MIT_NEED_ANY = 0"), member("const int MIT_NEED_ALL = 1"),
    member("const int MIT_KEYS_NUMERIC = 0"), member("const int MIT_KEYS_ASSOC = 2"),
    builtin<set_flags>("__construct(int $flags = MultipleIterator::MIT_NEED_ALL | MultipleIterator::MIT_KEYS_NUMERIC)"),
    builtin<get_flags>("getFlags(): tentative int"), builtin<set_flags>("setFlags(int $flags): tentative void"),
    builtin<attach_iterator>("attachIterator(Iterator $iterator, string|int|null $info = null): tentative void"),
    builtin<detach>("detachIterator(Iterator $iterator): tentative void"),
    builtin<contains>("containsIterator(Iterator $iterator): tentative bool"),
    builtin<size>("countIterators(): tentative int"), builtin<forward_to_all>("rewind(): tentative void"),
    builtin<are_valid>("valid(): tentative bool"), builtin<gather>("key(): tentative array"),
    builtin<gather>("current(): tentative array"), builtin<forward_to_all>("next(): tentative void"),
    builtin<debug_info>("__debugInfo(): tentative array"));

constexpr auto classes = builtin_table(
    builtin_class<ObjectStorage>(
        "class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess", storage_members),
    builtin_class<ObjectStorage>("class MultipleIterator implements Iterator", multiple_members));

}  // namespace

extern constexpr Builtins spl_object_storage_builtins{.classes = classes};

}  // namespace minphp
