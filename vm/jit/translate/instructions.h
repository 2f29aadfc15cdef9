// The functions that translate instructions, by topic, and the pieces that one topic lends to another.
#pragma once

#include "vm/jit/translate/translator.h"
#include "vm/model/inline_caches.h"
#include "vm/model/operands.h"

namespace minphp::jit {

// instructions.cpp: whichever of the others suits the instruction
Outcome translate_by_kind(Translator& t);
// name_sites.cpp: the same, but first it makes sure of a name that may have gone with a restore.
Outcome translate_guarded(Translator& t);
// As Translator::call_handler(), for what the instruction may become again after a restore.
Outcome call_guarded_handler(Translator& t);

// variables.cpp
Outcome translate_copy(Translator& t);
Outcome translate_free(Translator& t);
Outcome translate_assign(Translator& t);
Outcome translate_make_reference(Translator& t);
Outcome translate_bind(Translator& t);
Outcome translate_bind_lasting(Translator& t);
Outcome translate_global(Translator& t);
Outcome translate_catch(Translator& t);
// The listed variable itself, once it is known whether that is a reference; or a temporary that holds one.
std::optional<Operand> variable_to_share(Translator& t, std::size_t position);
// Makes the variable or the element that `operand` has looked at a reference, if it is none. It gives a copy of that.
Datum share(Translator& t, const Operand& operand);
Datum place_of(Translator& t, const Cell& cell);

// arithmetic.cpp
Outcome translate_operator(Translator& t);
Outcome translate_cast(Translator& t);
// `target op= C`, and `++target` or its kin. They consume C, and the operands in `others`.
Outcome modify(Translator& t, Operand target, bool keeps_type, std::initializer_list<Operand> others = {});
Outcome step(Translator& t, Operand target, std::initializer_list<Operand> others = {});
Id divide(Translator& t, Code code, Id x, Id y);

// jumps.cpp
// Ends a conditional jump, given its test before any negation. `learn` is told the test's answer on each path.
Outcome branch(
    Translator& t, Test test, std::initializer_list<Operand> consumed,
    absl::FunctionRef<void(bool)> learn = [](bool) {});
std::optional<Test> truth_of(Translator& t, Operand& value);
// isset() or !empty() of an element or a property, which may be undefined.
Outcome jump_if_present(Translator& t, Operand item, std::initializer_list<Operand> consumed);
Outcome translate_jump_if(Translator& t);
Outcome translate_jump_if_type(Translator& t);
Outcome translate_comparison(Translator& t);
Outcome translate_jump_table(Translator& t);
Outcome translate_call_finally(Translator& t);
Outcome translate_end_finally(Translator& t);

// strings.cpp
Id size_of_string(Translator& t, const Datum& string);
Id first_byte_of(Translator& t, const Datum& string);
Datum string_of_byte(Translator& t, Id byte);
// The one byte that the string is known to have, or 0.
Id known_byte_of(Translator& t, const Datum& string);
Test have_same_bytes(Translator& t, const Operand& left, const Operand& right);
Outcome get_byte(Translator& t, const Operand& string, Operand offset);
Outcome set_byte(Translator& t, const Operand& string);
// The caller consumes the pieces.
bool append(Translator& t, const Operand& target, std::span<Operand> pieces);
Outcome translate_concat(Translator& t);
Outcome translate_echo(Translator& t);

// elements.cpp
Id size_of_array(Translator& t, const Datum& array);
// The element's address, or that of an undefined value.
Id find_element(Translator& t, Id array, const Operand& key);
Outcome translate_get_element(Translator& t);
Outcome translate_jump_if_element(Translator& t);

// element_writes.cpp
Outcome translate_change_element(Translator& t);
Outcome translate_push_element(Translator& t);
Outcome translate_unset_element(Translator& t);
Outcome translate_new_array(Translator& t);
Datum make_list(Translator& t, std::span<const Datum> values);

// classes.cpp
Id class_of(Translator& t, const Datum& object);
Id called_class(Translator& t);
// Makes sure of one of the classes that have been seen, if there are no more than so many.
bool narrow_class(Translator& t, Datum& object, std::size_t most);
void expect_class(Translator& t, Datum& object, const Class& klass);
void expect_instance(Translator& t, Datum& object, const Class& klass);
// Null if the operand may mean any of several. `cached` is what the instruction's cache has.
Class* class_operand(Translator& t, OperandKind kind, std::int32_t operand, const Class* cached);
void know_declared_class(Translator& t, Datum& datum, const TypeCheck& type);
// Makes sure that the value has the type, or is an int for a float, which it then converts.
bool fit_type(Translator& t, Operand& value, const TypeCheck& type, Class* scope);
// As Translator::take(), after fit_type().
Datum take_fitted(Translator& t, const Operand& value);
Outcome translate_jump_if_instance(Translator& t);
Outcome translate_class_constant(Translator& t);
Outcome translate_fetch_class(Translator& t);
Outcome give_class_name(Translator& t, std::optional<Operand> object);

// properties.cpp
Outcome translate_get_property(Translator& t);
Outcome translate_change_property(Translator& t);
Outcome translate_static_property(Translator& t);

// objects.cpp
// Until its constructor has returned, it has no destructor.
Datum instantiate(Translator& t, Class& klass, bool is_constructed);
Outcome translate_clone(Translator& t);
Outcome translate_make_closure(Translator& t);
Outcome translate_make_callable(Translator& t);

// callees.cpp
struct Callee {
  Function* function = nullptr;  // null for a class without a constructor, and if it is `unknown`
  Id unknown = 0;                // the Function, where it differs too often to be told
  std::optional<Operand> self;
  std::optional<Operand> closure;
  std::optional<Operand> name;  // that is only known at run time
  std::optional<Operand> list;  // that the arguments come from
  Class* constructed = nullptr;
  std::uint32_t flags = 0;
  std::uint32_t kept_slot = 0;  // the temporary in which a FindMethod or its like has left it
};
std::optional<Callee> find_callee(Translator& t);
// Its $this or its class. It consumes what the callee has come from, but for a closure and a name.
Datum take_self(Translator& t, const Callee& callee);
// A copy of a closure's slot: its receiver, and then its captures. For those, the function must be known.
Datum part_of_closure(Translator& t, const Datum& closure, const Function* function, std::uint32_t index);
Outcome translate_keep_callee(Translator& t);
// The Function of the callee that is kept in B, or 0.
Id kept_function(Translator& t);
Outcome translate_jump_if_by_value(Translator& t);

// calls.cpp
Outcome translate_call(Translator& t);
Outcome translate_call_with_array(Translator& t);
// What serve_element() does.
Outcome call_for_element(Translator& t, Operand object, Function* Class::MagicMethods::* which,
                         std::initializer_list<Operand> arguments);
// The instruction gets the result of the frame that it has called.
Outcome deliver(Translator& t, const Datum& result);
Datum result_of(Translator& t, const Function& function, Id tag, Id payload);

// spreads.cpp
// The values of a short list, once its length is sure.
std::optional<std::vector<Operand>> unpack(Translator& t, const Operand& list);
Outcome translate_spread(Translator& t);

// intrinsics.cpp
// Unsupported, after nothing but checks, if the built-in must be called.
Outcome compute_intrinsic(Translator& t, const Function& function);
Outcome call_pure_builtin(Translator& t, const Function& function, std::span<const Operand> arguments);

// returns.cpp
Outcome translate_check_return(Translator& t);
Outcome translate_return(Translator& t);
Outcome translate_make_generator(Translator& t);
// Releases the variables of the innermost frame, and then its $this.
void release_variables(Translator& t, Exit::Sequel sequel);

// iteration.cpp
Outcome translate_iterate_start(Translator& t);
Outcome translate_iterate_next(Translator& t);
Outcome translate_iterate_key(Translator& t);

// resuming.cpp: the side of a generator's consumer
Outcome start_walk_of_generator(Translator& t, Operand generator);
Outcome next_of_generator(Translator& t, Operand walk);
Outcome key_of_generator(Translator& t, const Operand& walk);
void end_walk_of_generator(Translator& t, Operand& walk);
Outcome translate_generator_method(Translator& t);
// The generator, which was inlined, has yielded or finished, and its consumer's frame is the innermost again.
Outcome finish_resuming(Translator& t, ThingId generator);
// As enter_generator(), given the addresses of the generators' states. It gives the door where `running` goes on.
Id pass_control(Translator& t, Id running, Id driver, Id consumer);

// yielding.cpp: the generator's own side
Outcome translate_yield(Translator& t);
Outcome translate_yield_from(Translator& t);
Outcome translate_yield_next(Translator& t);
Outcome translate_generator_return(Translator& t);

// A field of a generator, given the address of its state.
#define MINPHP_GENERATOR_FIELD(state, field) \
  Address { state, MINPHP_OFFSET(Generator, field), areas::frame_headers }
// From the address of a generator's state to that of its object, and of its frame.
inline constexpr std::int32_t generator_to_object = Heap::rounded(sizeof(Generator));
inline constexpr std::int32_t generator_to_frame = generator_to_object + sizeof(Object);

}  // namespace minphp::jit
