// Nothing here keeps a pointer into what it builds, since autoloaders, handlers and Serializable methods run meanwhile.
// Instead a first scan finds the numbers that "R:" names, and those values are made references from the start.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/digits.h"
#include "base/find.h"
#include "stdlib/php/standard/serialize/incomplete_class.h"
#include "stdlib/php/standard/serialize/numbering.h"
#include "stdlib/php/standard/serialize/object_restoring.h"
#include "stdlib/php/standard/serialize/serialize.h"
#include "stdlib/support/key_cache.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// Each method that reads gives undefined or false at a fault, and leaves `at_` where PHP reports it.
class Reader {
 public:
  Reader(Vm& vm, ReadValues& values, std::string_view text, std::size_t offset)
      : vm_(vm), values_(values), text_(text), at_(offset), keys_(vm.state<KeyCache>()) {}

  [[nodiscard]] std::size_t offset() const { return at_; }

  // It may be a reference.
  [[gnu::always_inline]] Value read_value() {
    const char kind = peek();
    if ((kind != 's' && kind != 'i' && kind != 'a' && kind != 'd') || !values_.shared_numbers.empty())
      return read_any_value(kind);
    ++values_.last_number;
    return kind == 's' ? read_string() : kind == 'i' ? read_int() : kind == 'a' ? read_array() : read_float();
  }

 private:
  // What the reader needs to know of a class.
  struct ClassFacts {
    Class* klass = nullptr;
    bool is_serializable = false;
    bool takes_data = false;  // by __unserialize()
    bool wakes_up = false;
  };

  Value read_any_value(char kind) {
    if (kind == 'R') return read_back_reference();
    const std::int64_t number = ++values_.last_number;
    Value shared;
    if (!values_.shared_numbers.empty() && values_.shared_numbers->find(number) != nullptr) {
      shared = Reference::make(vm_.heap, kind == 'a' ? Value(Array()) : Value(nullptr));
      values_.numbered.push_back({number, shared});
    }
    Value value = kind == 'a' ? read_array() : kind == 'O' || kind == 'C' ? read_object(number) : read_leaf(kind);
    if (value.is_object() && (kind == 'E' || kind == 'r')) note_object(number, value);
    if (shared.is_undefined() || value.is_undefined()) return value;
    return assign(vm_, shared.as_reference(), std::move(value)) ? shared : Value();
  }

  // In PHP a number names a place, so where a text gives a key twice, "R:" means the later value. `earlier` may be
  // null.
  Value read_in_place_of(const Value* earlier) {
    if (earlier == nullptr || !earlier->is_reference()) return read_value();
    const Value place = *earlier;
    const auto is_place = [&](const ReadValues::Numbered& each) {
      return each.value.is_reference() && each.value.counted() == place.counted();
    };
    // The place has it, its number has it, and so does this function. Any other holder keeps the earlier value.
    const bool is_unshared = place.counted()->count == 3;
    const auto found = std::ranges::find_if(values_.numbered, is_place);
    const std::ptrdiff_t index = found != values_.numbered.end() ? found - values_.numbered.begin() : -1;
    if (!vm_.tick(values_.numbered.size() / 8)) return {};
    Value value = read_value();
    if (index < 0 || value.is_undefined()) return value;
    if (is_unshared && !value.is_reference())
      return assign(vm_, place.as_reference(), std::move(value)) ? place : Value();
    value.make_reference(vm_.heap);
    values_.numbered[index].value = value;
    return value;
  }

  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  [[nodiscard]] std::size_t remaining() const { return text_.size() - at_; }

  bool accept(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }
  [[gnu::always_inline]] bool accept(std::string_view literal) {
    if (remaining() < literal.size() || !equals_constant({text_.data() + at_, literal.size()}, literal)) return false;
    at_ += literal.size();
    return true;
  }

  // It saturates.
  [[gnu::always_inline]] std::uint64_t read_digits() {
    std::uint64_t number = 0;
    std::size_t at = at_;
    for (const std::string_view text = text_; at < text.size() && is_digit(text[at]); ++at) {
      number = number >= UINT64_MAX / 10 ? UINT64_MAX : (10 * number) + (text[at] - '0');
    }
    at_ = at;
    return number;
  }

  std::uint64_t clamped(std::uint64_t number, std::uint64_t largest) {
    if (number > largest) raise_in_builtin(vm_, level::warning, {"Numerical result out of range"});
    return std::min(number, largest);
  }

  // Passes the kind, a colon, a count and `suffix`, or nothing at all.
  [[gnu::always_inline]] bool read_header(std::uint64_t& count, std::string_view suffix) {
    if (peek(1) != ':' || !is_digit(peek(2))) return false;
    const std::size_t start = std::exchange(at_, at_ + 2);
    count = read_digits();
    if (accept(suffix)) return true;
    at_ = start;
    return false;
  }

  // Up to the closing quote, which `closer` must follow.
  [[gnu::always_inline]] bool read_quoted(std::string_view& text, char closer) {
    // Most sizes have one digit or two, and most texts are sound.
    const char* const kind = text_.data() + at_;
    if (remaining() >= 7 && kind[1] == ':' && is_digit(kind[2])) {
      const bool has_two = is_digit(kind[3]);
      const std::size_t size = has_two ? (10 * (kind[2] - '0')) + (kind[3] - '0') : kind[2] - '0';
      const char* const start = kind + (has_two ? 6 : 5);
      const std::size_t whole = (start - kind) + size + 2;
      if (whole <= remaining() && equals_constant({start - 2, 2}, ":\"") && start[size] == '"' &&
          start[size + 1] == closer) {
        text = {start, size};
        at_ += whole;
        return true;
      }
    }
    return read_any_quoted(text, closer, 0);
  }

  bool read_any_quoted(std::string_view& text, char closer, std::uint64_t shortest) {
    const std::size_t start = at_;
    std::uint64_t size = 0;
    if (!read_header(size, ":\"")) return false;
    if (size > remaining() || size < shortest) {
      at_ = start + 2;
      return false;
    }
    text = text_.substr(std::exchange(at_, at_ + size), size);
    return accept('"') && accept(closer);
  }

  [[gnu::always_inline]] Value read_string() {
    std::string_view text;
    return read_quoted(text, ';') ? copy_of(vm_.heap, text) : Value();
  }

  Value read_leaf(char kind) {
    switch (kind) {
      case 's':
        return read_string();
      case 'i':
        return read_int();
      case 'd':
        return read_float();
      case 'b':
        return accept("b:1;") ? Value(true) : accept("b:0;") ? Value(false) : Value();
      case 'N':
        return accept("N;") ? Value(nullptr) : Value();
      case 'r':
        return read_back_reference();
      case 'E':
        return read_enum_case();
      case 'S':
        return read_escaped_string();
      case '}':
        raise_in_builtin(vm_, level::warning, {"Unexpected end of serialized data"});
        return {};
      default:
        return {};
    }
  }

  [[gnu::always_inline]] Value read_int() {
    const std::size_t start = at_;
    std::uint64_t number = 0;
    if (read_header(number, ";") && number <= INT64_MAX) return number;
    at_ = start;
    return read_any_int();
  }

  [[gnu::noinline]] Value read_any_int() {
    const bool is_negative = peek(2) == '-';
    const std::size_t digits = is_negative || peek(2) == '+' ? 3 : 2;
    if (peek(1) != ':' || !is_digit(peek(digits))) return {};
    const std::size_t start = std::exchange(at_, at_ + digits);
    const std::uint64_t written = read_digits();
    if (!accept(';')) {
      at_ = start;
      return {};
    }
    const std::uint64_t magnitude = clamped(written, std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0));
    return is_negative ? 0 - magnitude : magnitude;
  }

  // A few digits, with a point among them.
  std::optional<double> read_plain_float() {
    const std::size_t start = at_;
    std::uint64_t whole = 0;
    if (read_header(whole, ".")) {
      const std::size_t point = at_;
      const std::uint64_t fraction = read_digits();
      const std::size_t decimals = at_ - point;
      if (at_ - start <= 3 + most_exact_digits && accept(';')) {
        return exact_decimal((whole * whole_powers_of_ten[decimals]) + fraction, decimals);
      }
    }
    at_ = start;
    return std::nullopt;
  }

  Value read_float() {
    if (const std::optional<double> plain = read_plain_float()) return *plain;
    const std::size_t end = text_.find(';', at_);
    if (peek(1) != ':' || end == std::string_view::npos) return {};
    const std::string_view text = text_.substr(at_ + 2, end - at_ - 2);
    double number = equals_constant(text, "INF") ? HUGE_VAL : equals_constant(text, "-INF") ? -HUGE_VAL : NAN;
    if (std::isnan(number) && !equals_constant(text, "NAN")) {
      const ParsedNumber parsed = parse_number(text);
      if (!parsed.is_numeric() || is_space(text.front()) || is_space(text.back())) return {};
      number = std::copysign(parsed.as_float(), text.front() == '-' ? -1 : 1);
    }
    at_ = end + 1;
    return number;
  }

  Value read_escaped_string() {
    const std::size_t start = at_;
    std::uint64_t size = 0;
    if (!read_header(size, ":\"")) return {};
    if (size > remaining()) {
      at_ = start + 2;
      return {};
    }
    StringBuilder bytes(vm_.heap);
    for (; size > 0; --size) {
      const bool is_escape = peek() == '\\';
      if (remaining() == 0 || (is_escape && !(is_hex_digit(peek(1)) && is_hex_digit(peek(2))))) {
        at_ = start;
        return {};
      }
      bytes << (is_escape ? hex_pair(&text_[at_ + 1]) : peek());
      at_ += is_escape ? 3 : 1;
    }
    if (!accept('"') || !accept(';')) return {};
    raise_in_builtin(vm_, level::deprecated, {"Unserializing the 'S' format is deprecated"});
    return bytes.finish();
  }

  Value read_enum_case() {
    const std::size_t start = at_;
    std::string_view text;
    if (!read_any_quoted(text, ';', 1)) return {};
    Class* const klass = find_serialized_enum(vm_, text);
    if (klass == nullptr) {
      at_ = start;
      return {};
    }
    const ObjectRef object = find_serialized_case(vm_, *klass, text);
    return object ? object : Value();
  }

  void note_object(std::int64_t number, const Value& object) {
    if (values_.numbered.empty() || values_.numbered.back().number < number) {
      values_.numbered.push_back({number, object});
    } else if (values_.numbered.back().number == number) {
      values_.numbered.back().value.dereferenced() = object;
    }
  }

  // "R:" shares a reference, and "r:" only an object.
  Value read_back_reference() {
    const bool shares = peek() == 'R';
    std::uint64_t number = 0;
    if (!read_header(number, ";")) return {};
    const auto found =
        std::partition_point(values_.numbered.begin(), values_.numbered.end(),
                             [number](const auto& each) { return static_cast<std::uint64_t>(each.number) < number; });
    if (found == values_.numbered.end() || static_cast<std::uint64_t>(found->number) != number || found->is_broken)
      return {};
    if (shares) return found->value;
    return found->value.dereferenced().is_object() ? found->value.dereferenced() : Value();
  }

  // An int or a string. A key has no number.
  // `fields` is the array that it goes into, if any.
  [[gnu::always_inline]] Value read_key(const ArrayData* fields = nullptr) {
    const char kind = peek();
    std::string_view text;
    if (kind == 's') {
      if (!read_quoted(text, ';')) return {};
      return fields != nullptr ? keys_.string_for(text, *fields) : keys_.string_for(text);
    }
    if (kind == 'i') return read_int();
    Value key = read_leaf(kind);
    return key.is_int() || key.is_string() ? std::move(key) : Value();
  }

  // Calls `read_member` so many times, and passes the closing brace.
  template <typename ReadMember>
  bool read_members(std::uint64_t count, ReadMember read_member) {
    ReadValues::Options& options = values_.options;
    if (count > 0 && options.max_depth > 0 && options.depth >= options.max_depth) {
      raise_in_builtin(vm_, level::warning,
                       {"Maximum depth of ", options.max_depth,
                        " exceeded. The depth limit can be changed using the max_depth unserialize() option or the "
                        "unserialize_max_depth ini setting"});
      return false;
    }
    if (vm_.stack_guard.overflows()) return false;
    ++options.depth;
    while (count > 0 && !vm_.failed() && vm_.tick() && read_member()) --count;
    --options.depth;
    return count == 0 && !vm_.failed() && accept('}');
  }

  // The text alone vouches for the count, so little room is made in advance.
  Value read_elements(std::uint64_t count) {
    constexpr std::uint64_t most_reserved = 1024;
    const std::size_t room = std::min(count, most_reserved);
    Array array = count == 0 ? Array() : peek() == 'i' ? Array(vm_.heap, room) : Array::for_fields(vm_.heap, room);
    const bool is_whole = read_members(count, [&]() __attribute__((always_inline)) {
      const Value key = read_key(array.get());
      if (key.is_undefined() || vm_.failed()) return false;
      Value value = values_.shared_numbers.empty() ? read_value() : read_in_place_of(array->find(as_key(key)));
      if (value.is_undefined()) return false;
      if (key.is_int() && array->has_room_to_push() && key.as_int() == array->end_position()) {
        array->push_slot().initialize(std::move(value));
      } else {
        array->set_field(as_key(key), std::move(value));
      }
      return true;
    });
    return is_whole ? Value(std::move(array)) : Value();
  }

  Value read_array() {
    std::uint64_t count = 0;
    return read_header(count, ":{") && count < remaining() ? read_elements(count) : Value();
  }

  // Null if the class is unknown or not allowed.
  Class* find_class(const String& name) {
    const std::optional<Array>& allowed = values_.options.allowed_classes;
    if (allowed && (*allowed)->find_text(lowercase(name)) == nullptr) return nullptr;
    return find_serialized_class(vm_, name);
  }

  // Nothing for a name that no class can have, and on failure.
  std::optional<ClassFacts> facts_of(std::string_view name_text) {
    ClassFacts& known = classes_[(name_text.size() + code_of(name_text.back())) % classes_.size()];
    if (known.klass != nullptr && same_bytes(known.klass->name, name_text)) return known;
    if (name_text.starts_with('\\') || !is_class_name(name_text)) return std::nullopt;
    Class* const klass = find_class(keys_.string_for(name_text));
    if (vm_.failed()) return std::nullopt;
    if (klass == nullptr) return ClassFacts();
    if (refuses_serialization(*klass)) {
      vm_.throw_new("Exception", "Unserialization of '", klass->display_name(), "' is not allowed");
      return std::nullopt;
    }
    const ClassFacts facts{klass, klass->is_subtype_of("Serializable"), klass->methods.find("__unserialize") != nullptr,
                           klass->methods.find("__wakeup") != nullptr};
    // That an alias is allowed says nothing of the class's own name.
    if (klass->name == name_text) known = facts;
    return facts;
  }

  Value read_object(std::int64_t number) {
    const std::size_t start = at_;
    const bool is_custom = peek() == 'C';
    std::string_view name;
    if (!read_any_quoted(name, ':', 1)) return {};
    const std::size_t after_name = std::exchange(at_, start);
    const std::optional<ClassFacts> facts = facts_of(name);
    if (!facts) return {};
    Class* const klass = facts->klass;
    if (!is_custom && after_name == text_.size()) {
      at_ = after_name - 2;
      vm_.warning("Bad unserialize data");
      return {};
    }
    at_ = after_name;
    const bool is_negative = accept('-');
    if (!is_negative) accept('+');
    const std::uint64_t count = clamped(read_digits(), INT64_MAX);
    if (!is_custom && (is_negative || count > text_.size() - start)) return {};
    if (!accept(':') || !accept('{')) return {};
    if (is_custom && !has_payload(count, is_negative)) return {};

    const bool is_serializable = facts->is_serializable;
    const bool is_old_gmp = is_custom && klass != nullptr && klass->state_type != nullptr && klass->name == "GMP";
    if (is_custom && !is_serializable && !is_old_gmp) {
      vm_.warning("Class ", klass != nullptr ? klass->display_name() : "__PHP_Incomplete_Class",
                  " has no unserializer");
    } else if (!is_custom && is_serializable && !facts->takes_data) {
      vm_.warning("Erroneous data format for unserializing '", klass->display_name(), "'");
      return {};
    }
    if (vm_.failed()) return {};
    const ObjectRef object =
        klass != nullptr ? instantiate(vm_, *klass) : make_incomplete_object(vm_, keys_.string_for(name));
    if (!object) return {};
    note_object(number, object);
    if (is_old_gmp) return read_old_gmp(*object, count) ? object : Value();
    const bool is_whole = is_custom ? read_payload(*object, count, is_serializable) : read_state(object, count, *facts);
    return is_whole ? object : Value();
  }

  bool has_payload(std::uint64_t size, bool is_negative) {
    if (is_negative || size >= remaining()) {
      vm_.warning("Insufficient data for unserializing - ", is_negative ? 0 - size : size, " required, ", remaining(),
                  " present");
      return false;
    }
    if (peek(size) == '}') return true;
    at_ += size;
    return false;
  }

  bool read_payload(Object& object, std::size_t size, bool is_serializable) {
    if (is_serializable) {
      call_sharing(vm_, vm_.local_state<NestedSerialization>().read, values_, object, "unserialize",
                   {String(vm_.heap, text_.substr(at_, size))});
    }
    at_ += size + 1;
    return !vm_.failed();
  }

  // Before PHP 8.1 a GMP was its decimal digits and then its properties.
  bool read_old_gmp(Object& object, std::size_t size) {
    const std::size_t end = at_ + size;
    const Value digits = size > 0 ? read_value() : Value();
    if (digits.is_string() && !vm_.failed()) call_method(vm_, object, "__construct", {digits, 10});
    const Value properties = digits.is_string() && at_ < end && !vm_.failed() ? read_value() : Value();
    if (vm_.failed()) return false;
    if (!properties.is_array() || at_ != end) {
      vm_.throw_new("Exception", "Could not unserialize ", digits.is_string() ? "properties" : "number");
      return false;
    }
    for (const auto [key, value] : properties.as_array()) {
      if (!vm_.failed()) write_property(vm_, object, key.to_string(vm_.heap), value.dereferenced(), nullptr);
    }
    ++at_;
    return !vm_.failed();
  }

  bool read_state(const ObjectRef& object, std::uint64_t count, const ClassFacts& facts) {
    Value data = facts.takes_data ? read_elements(count) : Value();
    std::size_t next_slot = 0;
    const bool is_whole =
        facts.takes_data ? data.is_array() : read_members(count, [&] { return read_property(*object, next_slot); });
    if (!facts.takes_data && !facts.wakes_up) return is_whole;
    if (is_whole) {
      values_.awakenings.push_back({object, std::move(data)});
    } else {
      object->flags |= Object::SkipsDestructor;
    }
    return is_whole;
  }

  // serialize() writes the properties in the order of their slots, so the next slot's name is tried first.
  bool read_property(Object& object, std::size_t& next_slot) {
    const std::vector<const Property*>& slots = object.klass().slots;
    const Property* const expected = next_slot < slots.size() ? slots[next_slot] : nullptr;
    const std::size_t start = at_;
    std::string_view name;
    if (expected == nullptr || expected->has_hooks() || peek() != 's' || !read_quoted(name, ';') ||
        !same_bytes(name, expected->mangled_name)) {
      at_ = start;
      return read_any_property(object, next_slot);
    }
    ++next_slot;
    Value value = read_value();
    if (value.is_undefined()) return false;
    Value& slot = object.slot(expected->slot);
    if (slot.is_counted() || value.is_reference() || !expected->type.accepts_quickly(value)) {
      return restore_property(vm_, object, *expected, std::move(value));
    }
    slot.initialize(std::move(value));
    slot.set_extra(0);
    return true;
  }

  bool read_any_property(Object& object, std::size_t& next_slot) {
    const Value key = read_key();
    if (key.is_undefined() || vm_.failed()) return false;
    const String name = key.is_int() ? String::of_int(vm_.heap, key.as_int()) : key.as_string();
    const std::optional<const Property*> property = find_serialized_property(vm_, object, name);
    if (!property) return false;
    const ArrayData* dynamic = object.dynamic_properties.get();
    Value value = read_in_place_of(*property != nullptr ? &object.slot((*property)->slot)
                                   : dynamic != nullptr ? dynamic->find_verbatim(name.get())
                                                        : nullptr);
    if (value.is_undefined()) return false;
    if (*property != nullptr) {
      next_slot = std::size_t{(*property)->slot} + 1;
      return restore_property(vm_, object, **property, std::move(value));
    }
    object.edit_dynamic_properties(vm_.heap).set(Key::verbatim(name.get()), std::move(value));
    return true;
  }

  Vm& vm_;
  ReadValues& values_;
  std::string_view text_;
  std::size_t at_;
  KeyCache& keys_;
  std::array<ClassFacts, 8> classes_;  // some that the text has named, and that are allowed
};

// What only looks like a back-reference, inside a string, costs a reference that nothing shares.
void note_shared_numbers(Heap& heap, ReadValues& values, std::string_view text) {
  for (std::size_t at = 0; (at = find_text(text, "R:")) != not_found;) {
    text.remove_prefix(at + 2);
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    if (number > 0) values.shared_numbers.edit(heap).set(number, true);
  }
}

}  // namespace

// While it works it hides what it joined, so that an unserialize() in an autoloader starts afresh.
Unserializer::Unserializer(Vm& vm, std::string_view text)
    : vm_(vm), text_(text), values_(std::move(vm.local_state<NestedSerialization>().read)), is_outermost_(!values_) {
  if (is_outermost_) {
    values_ = Managed::make<ReadValues>(vm.heap, vm.heap);
    values_->options.max_depth = vm.state<UnserializeSettings>().max_depth;
  }
  note_shared_numbers(vm.heap, *values_, text);
}

Unserializer::~Unserializer() {
  finish();
  if (!is_outermost_) vm_.local_state<NestedSerialization>().read = std::move(values_);
}

Value Unserializer::read_shared() {
  if (vm_.failed()) return {};
  const std::size_t known = values_->numbered.size();
  Reader reader(vm_, *values_, text_, offset_);
  Value value = reader.read_value();
  offset_ = reader.offset();
  if (!value.is_undefined() && !vm_.failed()) return value;
  // An outer text must not reach what was left half built.
  for (ReadValues::Numbered& each : std::span(values_->numbered).subspan(known)) each.is_broken = true;
  return {};
}

bool Unserializer::accept(std::string_view literal) {
  if (!rest().starts_with(literal)) return false;
  offset_ += literal.size();
  return true;
}

void Unserializer::finish() {
  if (!is_outermost_) return;
  for (const auto& [object, data] : std::exchange(values_->awakenings, HeapVector<ReadValues::Awakening>(vm_.heap))) {
    if (!vm_.failed()) {
      if (data.is_array()) {
        call_method(vm_, *object, "__unserialize", {data});
      } else {
        call_method(vm_, *object, "__wakeup");
      }
    }
    if (vm_.failed()) object->flags |= Object::SkipsDestructor;
  }
}

}  // namespace minphp
