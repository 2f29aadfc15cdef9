// Functions
//
// The compiler makes a FunctionCode, which never changes and which engines share. A Function is what one engine runs:
// that declaration bound to a class, with what a call needs at hand. On its first call it is *prepared*: it gets its
// own copy of the instructions, since those hold inline caches and may rewrite themselves.
//
// A built-in is a Function too. Its declaration comes from the signature in its row, and it has a C++ body instead of
// instructions.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "lang/bytecode/builtin_facts.h"
#include "lang/bytecode/compiled_file.h"
#include "lang/bytecode/simple_bodies.h"
#include "vm/model/code_unit.h"
#include "vm/model/method_slots.h"
#include "vm/model/tenure.h"

namespace minphp {

struct Builtin;
class Class;
class Vm;
struct Frame;
namespace jit {
class Profile;
}

// The arguments are in the frame, already coerced, with defaults filled in.
using BuiltinBody = Value (*)(Vm& vm, Frame& frame);

// A declared type with what makes checking it quick.
struct TypeCheck {
  TypeCheck() = default;
  explicit TypeCheck(const TypeDeclaration& type);

  // True is certain. False means that the slow check must decide.
  [[nodiscard]] bool accepts_quickly(const Value& value) const {
    if (((tags >> value.tag()) & 1) != 0) [[likely]] {
      return true;
    }
    return value.is_object() && value.pointer<ObjectHeader>()->class_header == last_accepted;
  }

  std::uint64_t tags = 0;  // a bit for each tag that passes as it is
  mutable const ClassHeader* last_accepted = nullptr;
  mutable Class* first_class = nullptr;  // the first class named, once it is known
  const TypeDeclaration* declaration = nullptr;
};

inline constexpr std::uint32_t most_frameless_arguments = 6;

struct Function {
  // `required_count` until the first call has prepared the function, so that no call takes the fast path before.
  static constexpr std::uint32_t unprepared = UINT32_MAX;

  // What a call reads comes first.
  Instruction* entry = nullptr;
  TypeCheck* parameter_types = nullptr;  // a by-reference parameter accepts nothing quickly
  std::uint32_t frame_bytes = 0;
  std::uint32_t fixed_count = 0;            // the parameters, less a variadic one
  std::uint32_t fewest_quick = unprepared;  // from this many arguments on, the rest have their defaults at hand
  std::uint32_t local_count = 0;
  std::uint32_t capture_count = 0;
  bool takes_references = false;
  bool stacks_surplus = false;  // see Frame::surplus()
  bool needs_no_frame = false;  // see vm/semantics/frameless.h
  bool is_hidden = false;       // see vm/loading/hidden_functions.h
  Value* defaults = nullptr;
  BuiltinBody body = nullptr;
  bool is_hot = false;            // the interpreter hands it to the JIT
  bool starts_with_loop = false;  // once it has a profile
  bool is_overridden = false;     // in some subclass of its scope
  // How many arguments a caller that knows nothing else of it may simply put in a frame, if there is such a number.
  std::uint32_t plain_count = UINT32_MAX;
  jit::Profile* profile = nullptr;
  const void* compiled_entry = nullptr;  // the JIT's code for a call
  Selector selector;                     // a method's, from when a call of it meets another class
  std::uint32_t heat = 0;
  SimpleBody simple_body = SimpleBody::None;
  Tenure tenure = Tenure::Lasting;  // of its name, if it is no method or closure

  const FunctionCode* code = nullptr;
  String name;                    // a trait's alias differs from the code's name
  std::uint32_t modifiers = 0;    // an alias may change these too
  Class* scope = nullptr;         // the class that declares it, or that a closure is bound to
  CodeUnit* unit = nullptr;       // its owner, unless it lasts as long as the engine
  Function* prototype = nullptr;  // the topmost method that it overrides
  CodeHold version;               // of its code, if a reload has given it that
  TypeCheck return_type;
  std::vector<Value> statics;         // references, undefined until initialised; a closure keeps its own
  void* host_data = nullptr;          // for a `body` that serves many functions
  String selector_name;               // holds the selector of a public method
  Function* hidden_copies = nullptr;  // the first of those that it is the partner of; in one of them, the next
  const Builtin* row = nullptr;       // a built-in's, if it has one
  BuiltinFacts facts;                 // those of the row, or else the defaults

  std::unique_ptr<Instruction[]> words;
  std::vector<TypeCheck> parameter_type_storage;
  std::vector<Value> default_storage;

  [[nodiscard]] bool is(std::uint32_t modifier) const { return (modifiers & modifier) != 0; }
  [[nodiscard]] bool is_prepared() const { return defaults != nullptr; }
  [[nodiscard]] bool is_builtin() const { return code->file == nullptr; }
  [[nodiscard]] bool is_closure() const { return code->kind == FunctionCode::Kind::Closure; }
  // The parameter that takes the argument at `position`, from 0, or null.
  [[nodiscard]] const ParameterCode* parameter_for(std::size_t position) const;
  [[nodiscard]] bool takes_reference_at(std::size_t position) const;
  // "Class::method" or "function".
  [[nodiscard]] std::string qualified_name() const;
};

}  // namespace minphp
