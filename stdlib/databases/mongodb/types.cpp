#include "stdlib/databases/mongodb/types.h"

#include <chrono>

#include "vm/sdk/builtin.h"

namespace minphp::mongodb {
namespace {

// No declaration can give a property this name.
constexpr std::string_view id_property = "$id";
constexpr std::size_t id_digits = 24;
constexpr std::int64_t microseconds_a_second = 1'000'000;

void fill(Object& object, std::initializer_list<Value> properties) {
  for (std::size_t slot = 0; const Value& value : properties) object.slot(slot++) = value;
}

String text_of(Heap& heap, const bson_oid_t& id) {
  std::array<char, id_digits + 1> digits;
  bson_oid_to_string(&id, digits.data());
  return {heap, digits.data()};
}

void store_id(Heap& heap, Object& object, const bson_oid_t& id) {
  object.edit_dynamic_properties(heap).set_text(id_property, text_of(heap, id));
}

bson_oid_t new_id() {
  bson_oid_t id;
  bson_oid_init(&id, nullptr);
  return id;
}

// Of a MongoId or of its digits.
std::optional<bson_oid_t> parse_id(const Value& given) {
  const Value* text = &given;
  if (given.is_object() && given.as_object().is_instance_of("MongoId")) {
    const Ref<ArrayData>& properties = given.as_object().dynamic_properties;
    text = properties ? properties->find_text(id_property) : nullptr;
  }
  if (text == nullptr || !text->dereferenced().is_string()) return std::nullopt;
  const String& digits = text->dereferenced().as_string();
  if (digits.size() != id_digits || !bson_oid_is_valid(digits.c_str(), id_digits)) return std::nullopt;
  bson_oid_t id;
  bson_oid_init_from_string(&id, digits.c_str());
  return id;
}

Result<void> construct_id(Call& call, const Value& given) {
  const std::optional<bson_oid_t> id = given.is_null() ? new_id() : parse_id(given);
  if (!id) return refuse(call.vm(), BadId, "Invalid object ID");
  store_id(call.heap(), call.self(), *id);
  return {};
}

Value id_text(Call& call) {
  const std::optional<bson_oid_t> id = id_of(call.vm(), call.self());
  return id ? Value(text_of(call.heap(), *id)) : Value();
}

Value id_time(Call& call) {
  const std::optional<bson_oid_t> id = id_of(call.vm(), call.self());
  return id ? Value(bson_oid_get_time_t(&*id)) : Value();
}

bool is_valid_id(Call& /*call*/, const Value& given) { return parse_id(given).has_value(); }

Result<ObjectRef> restore_id(Call& call, const Array& properties) {
  const Value* text = properties->find_text(id_property);
  const std::optional<bson_oid_t> id = text != nullptr ? parse_id(*text) : std::nullopt;
  if (!id) return refuse(call.vm(), BadId, "Invalid object ID");
  return make_id(call.vm(), *id);
}

std::int64_t microseconds_now() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

// BSON keeps milliseconds.
void construct_date(Call& call, std::optional<std::int64_t> seconds, std::int64_t microseconds) {
  if (!seconds) {
    const std::int64_t now = microseconds_now();
    seconds = now / microseconds_a_second;
    microseconds = now % microseconds_a_second;
  }
  fill(call.self(), {*seconds, microseconds / 1000 * 1000});
}

std::int64_t int_property(Call& call, std::size_t slot) { return to_int(call.vm(), Value(call.self().slot(slot))); }
String string_property(Call& call, std::size_t slot) { return to_string(call.vm(), Value(call.self().slot(slot))); }

// As microtime() writes it.
String date_text(Call& call) {
  std::array<char, 64> text;
  std::snprintf(text.data(), text.size(), "0.%06ld00 %ld", int_property(call, 1), int_property(call, 0));
  return call.string(text.data());
}

Value date_time(Call& call) {
  std::int64_t seconds = int_property(call, 0);
  std::int64_t microseconds = int_property(call, 1) % microseconds_a_second;
  // "@-1.25" is a quarter of a second before "@-1".
  const bool counts_back = seconds < 0 && microseconds > 0;
  if (counts_back) microseconds = microseconds_a_second - microseconds;
  std::array<char, 64> text;
  std::snprintf(text.data(), text.size(), counts_back ? "@-%ld.%06ld" : "@%ld.%06ld",
                counts_back ? -(seconds + 1) : seconds, microseconds);
  const std::array<Value, 1> arguments{call.string(text.data())};
  return construct(call.vm(), call.vm().registry.builtin_class("DateTime"), Array::list(call.heap(), arguments));
}

Result<void> construct_regex(Call& call, std::string_view regex) {
  const std::size_t end = regex.rfind('/');
  if (!regex.starts_with('/') || end == 0) return refuse(call.vm(), 9, "invalid regex");
  fill(call.self(), {call.string(regex.substr(1, end - 1)), call.string(regex.substr(end + 1))});
  return {};
}

String regex_text(Call& call) {
  return call.string(concat("/", string_property(call, 0), "/", string_property(call, 1)));
}
void construct_binary(Call& call, const String& data, std::int64_t type) { fill(call.self(), {data, type}); }
String binary_text(Call& call) { return call.string("<Mongo Binary Data>"); }
void construct_number(Call& call, const String& digits) { fill(call.self(), {digits}); }
void construct_code(Call& call, const String& code, const Array& scope) { fill(call.self(), {code, scope}); }
String first_as_text(Call& call) { return string_property(call, 0); }

void construct_timestamp(Call& call, std::optional<std::int64_t> seconds, std::int64_t increment) {
  fill(call.self(), {seconds.value_or(microseconds_now() / microseconds_a_second), increment});
}

constexpr std::size_t document_slot = static_cast<std::size_t>(ThrowableSlot::Previous) + 1;
Value get_document(Call& call) { return call.self().slot(document_slot).dereferenced(); }

constexpr auto id_members =
    builtin_table(builtin<construct_id>("__construct(mixed $id = null)"), builtin<id_text>("__toString(): string"),
                  builtin<id_time>("getTimestamp(): int"), builtin<is_valid_id>("static isValid(mixed $value): bool"),
                  builtin<restore_id>("static __set_state(array $props): MongoId"));
constexpr auto date_members =
    builtin_table(member("public $sec = 0"), member("public $usec = 0"),
                  builtin<construct_date>("__construct(?int $sec = null, int $usec = 0)"),
                  builtin<date_text>("__toString(): string"), builtin<date_time>("toDateTime(): DateTime"));
constexpr auto regex_members =
    builtin_table(member("public $regex = ''"), member("public $flags = ''"),
                  builtin<construct_regex>("__construct(string $regex)"), builtin<regex_text>("__toString(): string"));
constexpr auto binary_members = builtin_table(
    member("const GENERIC = 0"), member("const FUNC = 1"), member("const BYTE_ARRAY = 2"), member("const UUID = 3"),
    member("const UUID_RFC4122 = 4"), member("const MD5 = 5"), member("const CUSTOM = 128"), member("public $bin = ''"),
    member("public $type = 0"), builtin<construct_binary>("__construct(string $data, int $type = 0)"),
    builtin<binary_text>("__toString(): string"));
constexpr auto number_members =
    builtin_table(member("public $value = ''"), builtin<construct_number>("__construct(string $value)"),
                  builtin<first_as_text>("__toString(): string"));
constexpr auto code_members = builtin_table(member("public $code = ''"), member("public $scope = []"),
                                            builtin<construct_code>("__construct(string $code, array $scope = [])"),
                                            builtin<first_as_text>("__toString(): string"));
constexpr auto timestamp_members =
    builtin_table(member("public $sec = 0"), member("public $inc = 0"),
                  builtin<construct_timestamp>("__construct(?int $sec = null, int $inc = 0)"),
                  builtin<first_as_text>("__toString(): string"));
constexpr auto reply_members =
    builtin_table(member("public $document = null"), builtin<get_document>("getDocument(): ?array"));

constexpr auto classes =
    builtin_table(builtin_class("class MongoId; dynamic", id_members), builtin_class("class MongoDate", date_members),
                  builtin_class("class MongoRegex", regex_members), builtin_class("class MongoBinData", binary_members),
                  builtin_class("class MongoInt32", number_members), builtin_class("class MongoInt64", number_members),
                  builtin_class("class MongoCode", code_members),
                  builtin_class("class MongoTimestamp", timestamp_members), builtin_class("class MongoMinKey"),
                  builtin_class("class MongoMaxKey"), builtin_class("class MongoException extends Exception"),
                  builtin_class("class MongoConnectionException extends MongoException"),
                  builtin_class("class MongoCursorException extends MongoException"),
                  builtin_class("class MongoCursorTimeoutException extends MongoCursorException"),
                  builtin_class("class MongoWriteConcernException extends MongoCursorException", reply_members),
                  builtin_class("class MongoDuplicateKeyException extends MongoWriteConcernException"),
                  builtin_class("class MongoResultException extends MongoException", reply_members),
                  builtin_class("class MongoExecutionTimeoutException extends MongoException"));

}  // namespace

ObjectRef make_typed(Vm& vm, std::string_view builtin_class, std::initializer_list<Value> properties) {
  ObjectRef object = instantiate(vm, builtin_class);
  if (object) fill(*object, properties);
  return object;
}

ObjectRef make_id(Vm& vm, const bson_oid_t& id) {
  ObjectRef object = instantiate(vm, "MongoId");
  if (object) store_id(vm.heap, *object, id);
  return object;
}

ObjectRef make_new_id(Vm& vm) { return make_id(vm, new_id()); }

std::optional<bson_oid_t> id_of(Vm& vm, Object& id) {
  const std::optional<bson_oid_t> parsed = parse_id(ObjectRef(&id));
  if (!parsed) refuse(vm, BadId, "Invalid object ID");
  return parsed;
}

Failed throw_mongo(Vm& vm, std::string_view builtin_class, std::string_view message, std::int64_t code,
                   const Array* reply) {
  if (vm.failed()) return {};
  ObjectRef exception = make_throwable(vm, vm.registry.builtin_class(builtin_class), message, code);
  if (!exception) return {};
  if (reply != nullptr && exception->slot_count > document_slot) exception->slot(document_slot) = *reply;
  return vm.throw_object(std::move(exception));
}

extern constexpr Builtins type_builtins{.classes = classes};

}  // namespace minphp::mongodb
