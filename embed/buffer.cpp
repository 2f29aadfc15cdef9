// Minphp\Buffer: a script's view of memory that the host has lent.
//
// Each use looks at the state's pointer afresh, and none runs PHP code between that look and the access. So the host
// can end the loan at any moment at which its code runs, even in the middle of a script's loop over the buffer.
#include <cstring>

#include "embed/core.h"
#include "stdlib/support/internal_iterator.h"

namespace minphp::api::detail {
namespace {

constexpr std::string_view taken_back = "The Minphp\\Buffer object has been taken back by the host";

// Calls `work` with a value of the elements' C++ type.
template <typename Work>
[[gnu::always_inline]] inline auto with_element_type(ElementType type, Work work) {
  switch (type) {
    case ElementType::Char:
      return work(char{});
    case ElementType::UInt8:
      return work(std::uint8_t{});
    case ElementType::Int8:
      return work(std::int8_t{});
    case ElementType::UInt16:
      return work(std::uint16_t{});
    case ElementType::Int16:
      return work(std::int16_t{});
    case ElementType::UInt32:
      return work(std::uint32_t{});
    case ElementType::Int32:
      return work(std::int32_t{});
    case ElementType::UInt64:
      return work(std::uint64_t{});
    case ElementType::Int64:
      return work(std::int64_t{});
    case ElementType::Float:
      return work(float{});
    default:
      return work(double{});
  }
}

std::string_view name_of(ElementType type) {
  constexpr std::array<std::string_view, 11> names{"char",  "uint8",  "int8",  "uint16", "int16", "uint32",
                                                   "int32", "uint64", "int64", "float",  "double"};
  return names[static_cast<std::size_t>(type)];
}

std::size_t bytes_of(ElementType type) {
  return with_element_type(type, [](auto element) { return sizeof element; });
}

bool is_byte(ElementType type) { return type == ElementType::Char || type == ElementType::UInt8; }

struct LentBuffer final : BuiltinState {
  static constexpr std::string_view refuses_new = "Only the host makes a Minphp\\Buffer";

  // The memory is the host's, and so is the say on whether it is lent.
  [[nodiscard]] Saving saving() const override { return Saving::Needless; }

  // These give false with an error.
  bool check_lent(Vm& vm) const {
    if (link == nullptr) vm.throw_error(taken_back);
    return link != nullptr;
  }
  bool check_writable(Vm& vm) const {
    if (check_lent(vm) && !memory.is_writable) vm.throw_error("Cannot modify a read-only Minphp\\Buffer");
    return link != nullptr && memory.is_writable;
  }
  bool check_range(Vm& vm, std::int64_t offset, std::int64_t count) const {
    if (!check_lent(vm)) return false;
    if (offset >= 0 && count >= 0 && count <= size() - offset) return true;
    vm.throw_new("OutOfBoundsException", "Index invalid or out of range");
    return false;
  }
  bool check_index(Vm& vm, const php::Value& key) const {
    const php::Value& index = key.dereferenced();
    if (index.is_int()) return check_range(vm, index.as_int(), 1);
    if (!check_lent(vm)) return false;
    if (index.is_undefined()) {
      vm.throw_error("[] operator not supported for Minphp\\Buffer");
    } else {
      vm.type_error("Cannot access offset of type ", type_name(index), " on Minphp\\Buffer");
    }
    return false;
  }

  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(memory.size); }
  [[nodiscard]] bool has(const php::Value& key) const {
    return key.is_int() && static_cast<std::uint64_t>(key.as_int()) < memory.size;
  }
  [[nodiscard]] std::string_view bytes() const {
    return {static_cast<const char*>(memory.data), memory.size * bytes_of(memory.type)};
  }

  // Undefined for a number that is no PHP int.
  [[nodiscard]] php::Value element(std::int64_t index) const {
    return with_element_type(memory.type, [&]<typename T>(T number) -> php::Value {
      std::memcpy(&number, static_cast<const char*>(memory.data) + (index * sizeof(T)), sizeof(T));
      if constexpr (std::same_as<T, char>) return String::of_byte(number);
      const Slot slot = slot_of(number);
      return fits_slot(number) ? php::Value::adopt({slot.tag, slot.payload}) : php::Value();
    });
  }
  php::Value load(Vm& vm, std::int64_t index) const {
    php::Value value = element(index);
    if (value.is_undefined()) vm.throw_new("ValueError", "The element at ", index, " is too large for an int");
    return value;
  }
  // Writes the value as an element at `out`, by the rules of any conversion. False with an error.
  bool convert(Vm& vm, const php::Value& given, char* out) const {
    const Borrowed value({given.as_int(), given.tag()}, link);
    const Failure failure = with_element_type(memory.type, [&]<typename T>(T /*type*/) -> Failure {
      if constexpr (std::same_as<T, char>) {
        if (!given.is_string()) return mismatch("string", value.get());
        if (given.as_string().size() != 1) return unfit("must be a single byte");
        *out = given.as_string().view()[0];
      } else {
        Result<T> number = value.get().as<T>();
        if (!number) return std::move(number).failure();
        std::memcpy(out, &*number, sizeof(T));
      }
      return {};
    });
    if (failure) vm.throw_new(failure.error().class_name, failure.error().message);
    return !failure;
  }
  [[nodiscard]] char* address_of(std::int64_t index) const {
    return static_cast<char*>(memory.data) + (index * bytes_of(memory.type));
  }

  php::Value read_element(Vm& vm, Object& /*self*/, const php::Value& key, php::Access access) override {
    if (access == php::Access::Quiet && link != nullptr && !has(key.dereferenced())) return nullptr;
    return check_index(vm, key) ? load(vm, key.dereferenced().as_int()) : php::Value();
  }
  void write_element(Vm& vm, Object& /*self*/, const php::Value& key, const php::Value& value) override {
    if (!check_writable(vm) || !check_index(vm, key)) return;
    convert(vm, value.dereferenced(), address_of(key.dereferenced().as_int()));
  }
  bool has_element(Vm& vm, Object& /*self*/, const php::Value& key, Presence presence) override {
    if (!check_lent(vm) || !has(key.dereferenced())) return false;
    return presence != Presence::IsTruthy || is_truthy(load(vm, key.dereferenced().as_int()));
  }
  void unset_element(Vm& vm, Object& /*self*/, const php::Value& /*key*/) override {
    vm.throw_error("Cannot unset an element of a Minphp\\Buffer");
  }
  std::int64_t element_count() override { return link != nullptr ? size() : no_count; }
  const php::Value* stored_element(const php::Value& key) override {
    if (!has(key)) return nullptr;
    last_read.initialize(element(key.as_int()));
    return last_read.is_undefined() ? nullptr : &last_read;
  }
  Ref<Iteration> iterate(Vm& vm, Object& self, bool by_reference) override;
  // Without this, all buffers would be equal.
  std::optional<int> compare(Vm& /*vm*/, Object& self, Object& other) override { return &self == &other ? 0 : 1; }

  Link* link = nullptr;  // null, and the memory empty, once the loan has ended
  Buffer memory;
  php::Value last_read;  // never counted
};

class BufferIteration final : public ShortStepIteration<BufferIteration> {
 public:
  explicit BufferIteration(Object& buffer) : buffer_(&buffer) {}

  void rewind(Vm& /*vm*/) override { index_ = 0; }
  bool valid(Vm& vm) override { return state().check_lent(vm) && index_ < state().size(); }
  php::Value current(Vm& vm) override { return valid(vm) ? state().load(vm, index_) : nullptr; }
  php::Value key(Vm& /*vm*/) override { return index_; }
  void next(Vm& /*vm*/) override { ++index_; }
  void trace(Tracer& tracer) const override { tracer(buffer_); }

 private:
  [[nodiscard]] const LentBuffer& state() const { return buffer_->state<LentBuffer>(); }

  ObjectRef buffer_;
  std::int64_t index_ = 0;
};

Ref<Iteration> LentBuffer::iterate(Vm& vm, Object& self, bool by_reference) {
  if (!by_reference) return Managed::make<BufferIteration>(vm.heap, self);
  vm.throw_error("An iterator cannot be used with foreach by reference");
  return nullptr;
}

LentBuffer& buffer_of(Call& call) { return call.state<LentBuffer>(); }

// Making room frees cycles, whose instances' C++ destructors may end the loan. So this comes before any other check.
bool admit(Call& call, std::int64_t count, std::size_t each) {
  const std::int64_t most = std::clamp<std::int64_t>(count, 0, buffer_of(call).size());
  if (each == 1 && static_cast<std::size_t>(most) > StringData::max_size) return call.heap().refuse(most);
  return call.heap().admit(most, each);
}

std::int64_t count(Call& call) { return buffer_of(call).check_lent(call.vm()) ? buffer_of(call).size() : 0; }
php::Value offset_get(Call& call, const php::Value& key) {
  return buffer_of(call).read_element(call.vm(), call.self(), key, php::Access::Read);
}
void offset_set(Call& call, const php::Value& key, const php::Value& value) {
  buffer_of(call).write_element(call.vm(), call.self(), key, value);
}
bool offset_exists(Call& call, const php::Value& key) {
  return buffer_of(call).has_element(call.vm(), call.self(), key, Presence::Exists);
}
void offset_unset(Call& call, const php::Value& key) { buffer_of(call).unset_element(call.vm(), call.self(), key); }
php::Value get_iterator(Call& call) {
  return make_internal_iterator(call.vm(), buffer_of(call).iterate(call.vm(), call.self(), false));
}

bool check_bytes(Call& call) {
  const LentBuffer& buffer = buffer_of(call);
  if (buffer.check_lent(call.vm()) && !is_byte(buffer.memory.type)) {
    call.vm().throw_error("Cannot use a Minphp\\Buffer of ", name_of(buffer.memory.type), " as a string");
  }
  return !call.failed();
}

php::Value slice(Call& call, std::int64_t offset, std::optional<std::int64_t> length) {
  const LentBuffer& buffer = buffer_of(call);
  const bool gives_string = is_byte(buffer.memory.type);
  const std::int64_t count = length.value_or(buffer.size() - std::max<std::int64_t>(offset, 0));
  if (!admit(call, count, gives_string ? 1 : sizeof(php::Value)) || !buffer.check_range(call.vm(), offset, count)) {
    return {};
  }
  if (gives_string) return call.string(buffer.bytes().substr(offset, count));
  Array list(call.heap(), count);
  for (std::int64_t index = offset; index < offset + count && !call.failed(); ++index) {
    list->append(buffer.load(call.vm(), index));
  }
  return list;
}

php::Value to_string(Call& call) { return check_bytes(call) ? slice(call, 0, std::nullopt) : php::Value(); }

// It writes all or nothing.
void write(Call& call, std::int64_t offset, const php::Value& elements) {
  Vm& vm = call.vm();
  const LentBuffer& buffer = buffer_of(call);
  const std::size_t count = elements.is_string() ? elements.as_string().size() : elements.as_array().size();
  if (!buffer.check_writable(vm) || !buffer.check_range(vm, offset, static_cast<std::int64_t>(count))) return;
  vm.limits.spend(count / 64);
  if (elements.is_string()) {
    if (check_bytes(call)) elements.as_string().view().copy(buffer.address_of(offset), count);
    return;
  }
  const std::size_t each = bytes_of(buffer.memory.type);
  std::string converted(count * each, '\0');
  char* out = converted.data();
  for (const auto [key, value] : elements.as_array()) {
    if (!buffer.convert(vm, value.dereferenced(), std::exchange(out, out + each))) return;
  }
  converted.copy(buffer.address_of(offset), converted.size());
}

php::Value find(Call& call, std::string_view needle, std::int64_t offset) {
  const LentBuffer& buffer = buffer_of(call);
  if (!check_bytes(call) || !buffer.check_range(call.vm(), offset, 0)) return {};
  const std::string_view rest = buffer.bytes().substr(offset);
  if (needle.empty()) return offset;
  const auto* found =
      static_cast<const char*>(rest.empty() ? nullptr : memmem(rest.data(), rest.size(), needle.data(), needle.size()));
  call.vm().limits.spend((found != nullptr ? found - rest.data() : rest.size()) / 64);
  return found != nullptr ? php::Value(offset + (found - rest.data())) : php::Value(false);
}

constexpr auto members =
    builtin_table(builtin<count>("count(): int"), builtin<offset_get>("offsetGet(mixed $offset): mixed"),
                  builtin<offset_set>("offsetSet(mixed $offset, mixed $value): void"),
                  builtin<offset_exists>("offsetExists(mixed $offset): bool"),
                  builtin<offset_unset>("offsetUnset(mixed $offset): void"),
                  builtin<get_iterator>("getIterator(): Iterator"), builtin<to_string>("__toString(): string"),
                  builtin<slice>("slice(int $offset = 0, ?int $length = null): string|array"),
                  builtin<write>("write(int $offset, string|array $elements): void"),
                  builtin<find>("find(string $needle, int $offset = 0): int|false"));
constexpr BuiltinClass buffer_class = builtin_class<LentBuffer>(
    "final class Minphp\\Buffer implements ArrayAccess, Countable, IteratorAggregate, Stringable; unserializable "
    "sealed",
    members);

// Kept by pointer, because a script could declare a class of the same name.
struct BufferClass : LastingState {
  explicit BufferClass(Vm& vm) : klass(vm.registry.load_builtin_class(buffer_class)) {}

  php::Class& klass;
};

LentBuffer* lent_buffer_in(const Value& value) {
  // An engine that is being destroyed still runs destructors.
  const Link* const link = Access::link(value);
  const bool is_object = link != nullptr && link->core != nullptr && inner(value).is_object();
  return is_object ? state_if<LentBuffer>(inner(value).as_object()) : nullptr;
}

}  // namespace

Failure loan_has_ended() { return usage_error("The loan has ended"); }

Result<Value> make_buffer(Engine& engine, const Buffer& buffer) {
  return enter(Core::link_of(engine), [&buffer](Core& core) -> php::Value {
    const ObjectRef object = instantiate(core.vm, core.vm.state<BufferClass>().klass);
    if (!object) return {};
    object->state<LentBuffer>().link = &core.link;
    object->state<LentBuffer>().memory = buffer;
    return object;
  });
}

Result<Buffer> buffer_in(const Value& value, ElementType type, bool must_be_writable) {
  const bool takes_string = is_byte(type) && !must_be_writable;
  if (takes_string && has_text(value)) {
    const std::string_view text = text_in(Access::slot(value));
    return Buffer{const_cast<char*>(text.data()), text.size(), type, false};
  }
  const LentBuffer* const buffer = is_alive(Access::link(value)) ? lent_buffer_in(value) : nullptr;
  if (buffer == nullptr) return mismatch(takes_string ? "Minphp\\Buffer|string" : "Minphp\\Buffer", value);
  if (buffer->link == nullptr) return usage_error(std::string(taken_back));
  const ElementType own = buffer->memory.type;
  if (own != type && !(is_byte(own) && is_byte(type))) {
    return unfit(concat("must be a buffer of ", name_of(type), ", not of ", name_of(own)));
  }
  if (must_be_writable && !buffer->memory.is_writable) return unfit("must be a writable buffer");
  return buffer->memory;
}

void take_back_buffer(const Value& value) noexcept {
  LentBuffer* const buffer = lent_buffer_in(value);
  if (buffer == nullptr) return;
  buffer->link = nullptr;
  buffer->memory = {};
}

}  // namespace minphp::api::detail
