// SplObjectStorage, and MultipleIterator, which keeps its iterators in the same way.
#include <algorithm>

#include "stdlib/php/spl/subclassing.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

// One table gives each object's info. Its key is the object's id, and the storage holds a count of the object.
// But if a subclass has a getHash(), the key is what that gives, and a second table holds the objects.
class ObjectStorage final : public BuiltinState {
 public:
  struct Entry {
    Value key;
    Value info;
    Value object;
  };

  explicit ObjectStorage(Vm& vm) : all_objects_(vm.objects) {}
  ObjectStorage(const ObjectStorage&) = delete;
  ObjectStorage& operator=(const ObjectStorage&) = delete;
  ~ObjectStorage() override {
    if (!is_by_id()) return;
    for (const auto [key, info] : infos_) {
      release(&object_at(key));
      info = nullptr;
    }
  }

  void copy_from(Vm& vm, Object& original) {
    const auto& from = original.state<ObjectStorage>();
    flags = from.flags;
    if (from.size() == 0) return;
    infos_ = Array::adopt(from.infos_->copy(vm.heap));
    objects_by_hash_ = from.objects_by_hash_;
    own_hash_ = from.own_hash_;
    rewind();
    if (!is_by_id()) return;
    for (const auto [key, info] : infos_) ++object_at(key).count;
  }
  void save_from(Vm& vm, Object& original) {
    copy_from(vm, original);
    const auto& from = original.state<ObjectStorage>();
    const ArrayData& infos = *from.infos_;
    for (std::uint32_t at = infos.skip_holes(0); at < infos.pointer(); at = infos.skip_holes(at + 1)) advance();
    index = from.index;
  }
  // The collector is not shown `infos_` itself, since it could empty it before the destructor has read the keys.
  void trace(Tracer& tracer) const override {
    tracer(objects_by_hash_);
    for (const auto [key, info] : infos_) {
      if (is_by_id()) tracer.visit(object_at(key));
      tracer(info);
    }
  }
  std::optional<int> compare(Vm& vm, Object& self, Object& other) override {
    auto* theirs = state_if<ObjectStorage>(other);
    if (theirs == nullptr) return std::nullopt;
    if (size() != theirs->size()) return 1;
    const RecursionGuard guard(self);
    if (guard.is_recursive()) vm.throw_error("Nesting level too deep - recursive dependency?");
    for (const Entry& entry : entries(vm.heap)) {
      const Value* info = theirs->find(as_key(entry.key));
      if (vm.failed() || info == nullptr || !loosely_equal(vm, entry.info, Value(*info))) return 1;
    }
    return std::nullopt;
  }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;

  std::int64_t element_count() override {
    const bool is_multiple_iterator = Object::holding(*this).klass().magic.offset_get == nullptr;
    return is_multiple_iterator ? no_count : size();
  }
  const Value* stored_element(const Value& key) override {
    return key.is_object() && own_hash() == nullptr ? find(key.as_object().id) : nullptr;
  }
  Value* slot_to_assign(Vm& vm, const Value& key) override {
    if (!key.is_object() || own_hash() != nullptr) return nullptr;
    return &find_or_add(vm.heap, key.as_object().id, key.as_object());
  }
  bool has_element(Vm& vm, Object& self, const Value& key, Presence presence) override {
    if (!is_direct(self, key)) return BuiltinState::has_element(vm, self, key, presence);
    const Value* info = find(key.as_object().id);
    return info != nullptr && (presence != Presence::IsTruthy || is_truthy(*info));
  }
  void write_element(Vm& vm, Object& self, const Value& key, const Value& value) override {
    if (!is_direct(self, key)) return BuiltinState::write_element(vm, self, key, value);
    attach(vm, key.as_object(), value);
  }
  void unset_element(Vm& vm, Object& self, const Value& key) override {
    if (!is_direct(self, key)) return BuiltinState::unset_element(vm, self, key);
    remove(vm.heap, key.as_object().id);
  }

  [[nodiscard]] std::int64_t size() const { return infos_.size(); }
  // A copy, for a walk during which PHP code may change the storage.
  [[nodiscard]] HeapVector<Entry> entries(Heap& heap) const {
    HeapVector<Entry> copy(heap);
    copy.reserve(infos_.size());
    for (const auto [key, info] : infos_) copy.push_back({key.to_value(), info, ObjectRef(&object_at(key))});
    return copy;
  }

  // These three may call getHash(). The info is null if the object is missing, and on failure.
  const Value* info_of(Vm& vm, Object& object) {
    const Value key = key_of(vm, object);
    return key.is_undefined() ? nullptr : find(as_key(key));
  }
  void attach(Vm& vm, Object& object, const Value& info) {
    const Value key = key_of(vm, object);
    if (!key.is_undefined()) find_or_add(vm.heap, as_key(key), object) = info;
  }
  void detach(Vm& vm, Object& object) {
    const Value key = key_of(vm, object);
    if (!key.is_undefined()) remove(vm.heap, as_key(key));
  }

  // The position is the internal pointer of `infos_`, which follows its element.
  [[nodiscard]] bool is_valid() const { return infos_->pointer() < infos_->end_position(); }
  // Given is_valid().
  [[nodiscard]] Value& current_info() const { return infos_->value_at(infos_->pointer()); }
  // Undefined on failure.
  [[nodiscard]] Value current_object(Vm& vm) const {
    if (is_valid()) return ObjectRef(&object_at(infos_->key_at(infos_->pointer())));
    vm.throw_new("RuntimeException", "Called current() on invalid iterator");
    return {};
  }
  void rewind() {
    index = 0;
    if (!infos_->is_immortal()) infos_->set_pointer(0);
  }
  void advance() {
    ++index;
    if (is_valid()) infos_->set_pointer(infos_->pointer() + 1);
  }
  // It must not be empty.
  void retreat() {
    --index;
    const std::uint32_t previous = infos_->previous_position(infos_->pointer());
    infos_->set_pointer(previous == ArrayData::no_position ? 0 : previous);
  }

  std::int64_t index = 0;
  std::int64_t flags = 0;  // a MultipleIterator's

 private:
  // Whether `$storage[$key]` can skip the method.
  static bool is_direct(Object& self, const Value& key) {
    return key.is_object() && self.klass().is_builtin() && self.klass().magic.offset_get != nullptr;
  }
  [[nodiscard]] bool is_by_id() const { return own_hash_.value_or(nullptr) == nullptr; }
  // `key` is in the storage.
  [[nodiscard]] Object& object_at(Key key) const {
    return is_by_id() ? *all_objects_.at(key.as_int()) : objects_by_hash_->find(key)->as_object();
  }
  [[nodiscard]] const Value* find(Key key) const { return infos_->find(key); }

  // The script's getHash(), or null. In a MultipleIterator, a method of that name means nothing.
  Function* own_hash() {
    if (!own_hash_) {
      const Object& self = Object::holding(*this);
      own_hash_ = !self.klass().is_builtin() && self.is_instance_of("SplObjectStorage") ? find_override(self, "getHash")
                                                                                        : nullptr;
    }
    return *own_hash_;
  }
  // Undefined on failure.
  Value key_of(Vm& vm, Object& object) {
    if (own_hash() == nullptr) return object.id;
    Object& self = Object::holding(*this);
    Value hash = call_method(vm, self, *own_hash(), {ObjectRef(&object)});
    if (!hash.is_string() && !vm.failed()) {
      vm.type_error(self.klass().display_name(), "::getHash(): Return value must be of type string, ", value_name(hash),
                    " returned");
    }
    return vm.failed() ? Value() : hash;
  }

  Value& find_or_add(Heap& heap, Key key, Object& object) {
    if (Value* info = infos_->find(key)) return *info;
    // Ids are small integers, but come in no order: a packed array would not do.
    if (infos_->is_immortal()) infos_ = Array::hash(heap, 8);
    if (own_hash() == nullptr) {
      ++object.count;
    } else {
      objects_by_hash_.edit(heap).add(key, ObjectRef(&object));
    }
    return infos_->add(key, nullptr);
  }
  void remove(Heap& heap, Key key) {
    const Value info = infos_->remove(key);
    if (info.is_undefined()) return;
    if (is_by_id()) {
      release(&object_at(key));
    } else {
      objects_by_hash_.edit(heap).remove(key);
    }
  }

  const SlotTable<Object>& all_objects_;
  Array infos_;  // never shared
  Array objects_by_hash_;
  std::optional<Function*> own_hash_;  // known before the first object is added
};

// It moves the storage's own position, as the methods would.
class ObjectIteration final : public ShortStepIteration<ObjectIteration> {
 public:
  explicit ObjectIteration(Object& storage) : object_(&storage), storage_(storage.state<ObjectStorage>()) {}

  void rewind(Vm& /*vm*/) override { storage_.rewind(); }
  bool valid(Vm& /*vm*/) override { return storage_.is_valid(); }
  Value current(Vm& vm) override { return storage_.current_object(vm); }
  Value key(Vm& /*vm*/) override { return storage_.index; }
  void next(Vm& /*vm*/) override { storage_.advance(); }
  void trace(Tracer& tracer) const override { tracer(object_); }

 private:
  ObjectRef object_;
  ObjectStorage& storage_;
};

Ref<Iteration> ObjectStorage::iterate(Vm& vm, Object& self, bool by_reference) {
  if (by_reference || !self.is_instance_of("SplObjectStorage") || overrides_iteration(self)) return nullptr;
  return Managed::make<ObjectIteration>(vm.heap, self);
}

ObjectStorage& storage_of(Call& call) { return call.state<ObjectStorage>(); }

// Visits the entries as they are now, whatever the visits change, until one fails.
template <typename Visit>
void for_each_entry(Vm& vm, const ObjectStorage& storage, Visit visit) {
  for (const ObjectStorage::Entry& entry : storage.entries(vm.heap)) {
    visit(entry.object, entry.info);
    if (vm.failed()) return;
  }
}

std::int64_t size(Call& call) { return storage_of(call).size(); }
void attach(Call& call, Object& object, const Value& info) { storage_of(call).attach(call.vm(), object, info); }
bool contains(Call& call, Object& object) { return storage_of(call).info_of(call.vm(), object) != nullptr; }
void rewind(Call& call) { storage_of(call).rewind(); }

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
  if (!is_object_argument(call, object)) return Failed{};
  if (const Value* info = storage_of(call).info_of(call.vm(), object.as_object())) return *info;
  return call.failed() ? Failed{} : call.vm().throw_new("UnexpectedValueException", "Object not found");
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
    if (other.state<ObjectStorage>().info_of(call.vm(), object.as_object()) == nullptr && !call.failed())
      storage_of(call).detach(call.vm(), object.as_object());
  });
  rewind(call);
  return size(call);
}

bool valid(Call& call) { return storage_of(call).is_valid(); }
std::int64_t key(Call& call) { return storage_of(call).index; }
void next(Call& call) { storage_of(call).advance(); }
Value get_info(Call& call) { return valid(call) ? storage_of(call).current_info() : nullptr; }
std::int64_t count(Call& call, std::int64_t /*mode*/) { return size(call); }

void set_info(Call& call, const Value& info) {
  if (valid(call)) storage_of(call).current_info() = info;
}

Value current(Call& call) { return storage_of(call).current_object(call.vm()); }

Result<void> seek(Call& call, std::int64_t offset) {
  if (offset < 0 || offset >= size(call))
    return call.vm().throw_new("OutOfBoundsException", "Seek position ", offset, " is out of range");
  if (offset <= key(call) / 2) rewind(call);
  while (key(call) > offset) storage_of(call).retreat();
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
  for (const ObjectStorage::Entry& taken : storage_of(call).entries(call.heap())) {
    if (info.is_set() && identical(call.vm(), info, taken.info))
      return call.vm().throw_new("InvalidArgumentException", "Key duplication error");
  }
  attach(call, iterator, info);
  return {};
}

using IteratorMethod = Function* Class::MagicMethods::*;

Value ask(Vm& vm, const Value& iterator, IteratorMethod method) {
  return call_method(vm, iterator.as_object(), *(iterator.as_object().klass().magic.*method));
}

template <IteratorMethod method>
void forward_to_all(Call& call) {
  for_each_entry(call.vm(), storage_of(call),
                 [&](const Value& iterator, const Value& /*info*/) { ask(call.vm(), iterator, method); });
}

bool are_valid(Call& call) {
  const bool needs_all = (get_flags(call) & need_all) != 0;
  for (const ObjectStorage::Entry& entry : storage_of(call).entries(call.heap())) {
    if (ask(call.vm(), entry.object, &Class::MagicMethods::valid).is_true() != needs_all) return !needs_all;
  }
  return needs_all && size(call) > 0;
}

// Gathers what the method gives on each iterator.
template <IteratorMethod asked>
Result<Array> gather(Call& call) {
  Vm& vm = call.vm();
  const std::string_view method = call.frame().function->name;
  if (size(call) == 0) return vm.throw_new("RuntimeException", "Called ", method, "() on an invalid iterator");
  Array gathered(vm.heap, size(call));
  for_each_entry(vm, storage_of(call), [&](const Value& iterator, const Value& info) {
    const bool is_valid = ask(vm, iterator, &Class::MagicMethods::valid).is_true();
    const Value value = is_valid ? ask(vm, iterator, asked) : nullptr;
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
    builtin<get_info>("getInfo(): tentative mixed").only(on_state),
    builtin<set_info>("setInfo(mixed $info): tentative void"),
    builtin<count>("count(int $mode = COUNT_NORMAL): tentative int").only(on_state),
    builtin<rewind>("rewind(): tentative void"), builtin<valid>("valid(): tentative bool"),
    builtin<key>("key(): tentative int"), builtin<current>("current(): tentative object"),
    builtin<next>("next(): tentative void"), builtin<seek>("seek(int $offset): void"),
    builtin<read_text>("unserialize(string $data): tentative void"),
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
    builtin<size>("countIterators(): tentative int"),
    builtin<forward_to_all<&Class::MagicMethods::rewind>>("rewind(): tentative void"),
    builtin<are_valid>("valid(): tentative bool"), builtin<gather<&Class::MagicMethods::key>>("key(): tentative array"),
    builtin<gather<&Class::MagicMethods::current>>("current(): tentative array"),
    builtin<forward_to_all<&Class::MagicMethods::next>>("next(): tentative void"),
    builtin<debug_info>("__debugInfo(): tentative array"));

constexpr auto classes = builtin_table(
    builtin_class<ObjectStorage>(
        "class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess", storage_members),
    builtin_class<ObjectStorage>("class MultipleIterator implements Iterator", multiple_members));

}  // namespace

extern constexpr Builtins spl_object_storage_builtins{.classes = classes};

}  // namespace minphp
