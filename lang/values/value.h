// Values
//
// A Value is 16 bytes: a payload, a tag that gives its type, and an `extra` that belongs to the slot it lies in. Null,
// booleans and numbers are all there. Strings, arrays, objects, resources and references are pointers to a Counted
// block, of which the Value owns one count.
//
// One bit of the tag says whether there is a count to keep, so copying or dropping a value tests only that. Most
// literals are immortal and lack the bit, which lets engines on several threads share them.
#pragma once

#include <cassert>
#include <concepts>
#include <cstdint>
#include <utility>

#include "lang/values/counted.h"
#include "lang/values/heap.h"
#include "lang/values/managed.h"
#include "lang/values/string.h"

namespace minphp {

class Array;
class ArrayData;
class Object;
struct Reference;

enum class Type : std::uint8_t {
  Undefined,
  Null,
  False,
  True,
  Int,
  Float,
  String,
  Array,
  Object,
  Resource,
  Reference,
  // Scripts never see the rest.
  Alias,     // a variable that lives in another cell, as globals do in included code
  Place,     // a temporary that points at the variable, element or property about to be written
  Class,     // a Class*
  Function,  // a Function*
  Managed,   // an iteration in progress
};

// A tag is a Type above two flags, so that one test tells whether overwriting a slot is a plain store.
using Tag = std::uint32_t;
namespace tag {
inline constexpr Tag counted = 1;
inline constexpr Tag aliased = 2;
constexpr Tag of(Type type) { return static_cast<Tag>(type) << 2; }
inline constexpr Tag undefined = of(Type::Undefined);
inline constexpr Tag null = of(Type::Null);
inline constexpr Tag false_ = of(Type::False);
inline constexpr Tag true_ = of(Type::True);
inline constexpr Tag integer = of(Type::Int);
inline constexpr Tag real = of(Type::Float);
inline constexpr Tag string = of(Type::String) | counted;
inline constexpr Tag array = of(Type::Array) | counted;
inline constexpr Tag object = of(Type::Object) | counted;
inline constexpr Tag reference = of(Type::Reference) | counted;
inline constexpr Tag alias = of(Type::Alias) | aliased;
inline constexpr Tag place = of(Type::Place);
}  // namespace tag

// An owned value that is passed in registers, for paths on which a Value's destructor would cost too much.
struct RawValue {
  Tag tag;
  std::int64_t payload;
};

class Value {
 public:
  // Undefined, which is not null: an unset variable, a hole in an array, an uninitialised property.
  Value() : Value(tag::undefined, 0) {}
  Value(std::nullptr_t) : Value(tag::null, 0) {}
  template <std::same_as<bool> Bool>
  Value(Bool truth) : Value(truth ? tag::true_ : tag::false_, 0) {}
  template <std::integral Integer>
    requires(sizeof(Integer) > 1)
  Value(Integer number) : Value(tag::integer, static_cast<std::int64_t>(number)) {}
  Value(double number) : real_(number), tag_(tag::real) {}
  Value(String string) : Value(Type::String, string.leak()) {}
  Value(Array array);
  // Objects, resources and references. A null handle gives null.
  template <typename T>
    requires(!std::same_as<T, StringData> && !std::same_as<T, ArrayData>)
  Value(Ref<T> handle) : Value(type_of<T>(), handle.leak()) {}

  Value(const Value& other) : Value(other.tag_, other.integer_) {
    if (is_counted()) ++counted_->count;
  }
  Value(Value&& other) noexcept : Value(std::exchange(other.tag_, tag::undefined), other.integer_) {}
  // Stores first and releases last: dropping the old value can run a destructor, which may read this slot or free what
  // holds it. This replaces a reference; it does not write through one.
  Value& operator=(Value other) noexcept {
    std::swap(integer_, other.integer_);
    std::swap(tag_, other.tag_);
    return *this;
  }
  [[gnu::always_inline]] ~Value() {
    if (is_counted()) release(counted_);
  }

  static Value adopt(RawValue owned) { return {owned.tag, owned.payload}; }
  [[nodiscard]] RawValue leak() { return {std::exchange(tag_, tag::undefined), integer_}; }
  static Value pointing(Tag tag, const void* pointer) { return {tag, reinterpret_cast<std::int64_t>(pointer)}; }

  [[nodiscard]] Type type() const { return static_cast<Type>(tag_ >> 2); }
  [[nodiscard]] Tag tag() const { return tag_; }
  [[nodiscard]] bool is_undefined() const { return tag_ == tag::undefined; }
  [[nodiscard]] bool is_null() const { return tag_ == tag::null; }
  [[nodiscard]] bool is_set() const { return tag_ > tag::null; }
  [[nodiscard]] bool is_false() const { return tag_ == tag::false_; }
  [[nodiscard]] bool is_true() const { return tag_ == tag::true_; }
  [[nodiscard]] bool is_bool() const { return is_false() || is_true(); }
  [[nodiscard]] bool is_int() const { return tag_ == tag::integer; }
  [[nodiscard]] bool is_float() const { return tag_ == tag::real; }
  [[nodiscard]] bool is_string() const { return (tag_ | tag::counted) == tag::string; }
  [[nodiscard]] bool is_array() const { return (tag_ | tag::counted) == tag::array; }
  [[nodiscard]] bool is_object() const { return tag_ == tag::object; }
  [[nodiscard]] bool is_resource() const { return type() == Type::Resource; }
  [[nodiscard]] bool is_reference() const { return tag_ == tag::reference; }
  [[nodiscard]] bool is_scalar() const { return type() >= Type::False && type() <= Type::String; }
  [[nodiscard]] bool is_counted() const { return (tag_ & tag::counted) != 0; }

  // None of these converts: the type must be right.
  [[nodiscard]] std::int64_t as_int() const { return integer_; }
  [[nodiscard]] double as_float() const { return real_; }
  [[nodiscard]] const String& as_string() const { return *reinterpret_cast<const String*>(&counted_); }
  [[nodiscard]] const Array& as_array() const { return *reinterpret_cast<const Array*>(&counted_); }
  [[nodiscard]] Object& as_object() const { return *pointer<Object>(); }
  [[nodiscard]] Resource& as_resource() const { return *static_cast<Resource*>(counted_); }
  [[nodiscard]] Reference& as_reference() const { return *pointer<Reference>(); }
  [[nodiscard]] Counted* counted() const { return counted_; }
  template <typename T>
  [[nodiscard]] T* pointer() const {
    return reinterpret_cast<T*>(counted_);
  }

  // The array, first copied if it is shared.
  ArrayData& edit_array(Heap& heap);

  // What a reference holds, or else this value. Elements and properties may be references.
  [[nodiscard]] const Value& dereferenced() const;
  [[nodiscard]] Value& dereferenced();
  // A copy for another array or object: a reference stays one only if something else shares it.
  [[nodiscard]] Value copy_for_container() const;
  // Turns this slot into a reference unless it is one. An undefined slot becomes null.
  Reference& make_reference(Heap& heap);

  // For hot paths. These neither release the old value nor count the new one.
  void set_raw(Tag tag, std::int64_t payload) {
    integer_ = payload;
    tag_ = tag;
  }
  void set_raw(const Value& other) { set_raw(other.tag_, other.integer_); }
  void set_tag(Tag tag) { tag_ = tag; }
  void set_int(std::int64_t number) { integer_ = number; }
  // Fills a slot that owns nothing.
  void initialize(Value&& other) { set_raw(std::exchange(other.tag_, tag::undefined), other.integer_); }

  // Belongs to the slot, not to the value, so copies and assignments leave it alone: a hash chain, a loop's position.
  [[nodiscard]] std::uint32_t extra() const { return extra_; }
  void set_extra(std::uint32_t extra) { extra_ = extra; }

 private:
  Value(Tag tag, std::int64_t payload) : integer_(payload), tag_(tag) {}
  Value(Type type, Counted* owned)
      : counted_(owned),
        tag_(owned == nullptr ? tag::null : tag::of(type) | (owned->is_immortal() ? 0 : tag::counted)) {}

  template <typename T>
  static constexpr Type type_of() {
    if constexpr (std::same_as<T, Object>)
      return Type::Object;
    else if constexpr (std::same_as<T, Reference>)
      return Type::Reference;
    else if constexpr (std::derived_from<T, Resource>)
      return Type::Resource;
    else
      return Type::Managed;
  }

  union {
    std::int64_t integer_;
    double real_;
    Counted* counted_;
  };
  Tag tag_;
  std::uint32_t extra_;
};
static_assert(sizeof(Value) == 16);

struct TypeSource;

// The cell that `&` shares. Scripts write to it only through the VM's checked assignment, for the sake of `sources`.
struct Reference : Counted {
  Value value;                    // its extra is the number in Heap::references
  TypeSource* sources = nullptr;  // the typed properties that hold it

  static Ref<Reference> make(Heap& heap, Value initial) {
    auto* reference = new (heap.allocate(sizeof(Reference))) Reference(std::move(initial));
    reference->value.set_extra(heap.references.add(reference));
    return Ref<Reference>::adopt(reference);
  }

 private:
  explicit Reference(Value&& initial) : Counted(Kind::Reference), value(std::move(initial)) {}
};

// The part of a class, and of an object, that this layer needs in order to release one.
struct ClassHeader {
  void (*destroy_instance)(Counted* dead) = nullptr;
  bool (*is_true)(Counted& instance) = nullptr;  // null if every instance counts as true
  Heap* heap = nullptr;
  NumberTable* instances = nullptr;  // the engine's table of objects
};
struct ObjectHeader : Counted {
  explicit ObjectHeader(ClassHeader& of_class) : Counted(Kind::Object), class_header(&of_class) {}
  ClassHeader* class_header;
  std::uint32_t id = 0;
};

// For an array, an object or a reference that is not immortal.
Heap& heap_of(const Counted& container);

inline const Value& Value::dereferenced() const { return is_reference() ? as_reference().value : *this; }
inline Value& Value::dereferenced() { return is_reference() ? as_reference().value : *this; }

inline Value Value::copy_for_container() const {
  return is_reference() && counted_->is_unique() ? as_reference().value : *this;
}

inline Reference& Value::make_reference(Heap& heap) {
  if (!is_reference()) {
    if (is_undefined()) tag_ = tag::null;
    initialize(Reference::make(heap, std::move(*this)));
  }
  return as_reference();
}

}  // namespace minphp
