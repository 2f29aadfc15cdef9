// Compiles one block: instructions up to a jump, or up to one that must see its operands first.
//
// The block's first instruction is about to run, so its operands are there to be looked at as samples. An instruction
// checks everything before it changes anything: a type that differs from the sample leads to retry(), which compiles
// it again, and any other rare case to general(), which calls its handler.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "grammar/operators.h"
#include "vm/jit/x64/layout.h"
#include "vm/jit/x64/runtime.h"

namespace minphp {

class BlockCompiler final : asmjit::ErrorHandler {
 public:
  // Whether the interpreter should run the stub's instruction first, so that its cache says what it means.
  static bool waits_for_cache(Vm& vm, const Stub& stub);
  // Puts the block at the end of the code memory.
  static void compile(Jit& jit, const Stub& start);

 private:
  BlockCompiler(Jit& jit, const Stub& start);

  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override;

  using Label = asmjit::Label;
  using Condition = x86::CondCode;

  enum class Outcome : std::uint8_t {
    Next,         // go on with the next instruction
    Ended,        // it has made its own jumps
    Unsupported,  // only guards have been emitted; call the handler
  };

  // An operand, or any other value in memory, behind its references.
  struct Input {
    x86::Mem at;
    Fact known = fact::unknown;     // a type, or else `direct` and defined
    const Value* sample = nullptr;  // always there for a constant, and in a block's first instruction
    std::int32_t slot = 0;          // the offset of the frame's slot, if that is where it is
    bool is_constant = false;
    bool is_temporary = false;

    [[nodiscard]] bool is(Type type) const { return fact::is(known, type); }
    [[nodiscard]] bool is_number() const { return is(Type::Int) || is(Type::Float); }
    [[nodiscard]] bool is_plain() const {
      return !fact::has_type(known) || (known >= tag::null && fact::type_of(known) < Type::Reference);
    }
    [[nodiscard]] bool may_be_counted() const { return fact::may_be_counted(known); }
    [[nodiscard]] bool may_be_array_in_variable() const {
      return may_be_counted() && !is_temporary && !is_constant && !is(Type::String) && !is(Type::Object);
    }
    [[nodiscard]] x86::Mem tag() const { return tag_at(at); }
  };
  using Inputs = std::span<const Input>;
  // What a test has found: a condition that is in the flags, or else an answer that is known already.
  struct Truth {
    std::optional<Condition> condition;
    bool answer = false;
  };
  // A count that is released when the instruction has done the rest.
  struct Release {
    x86::Gp pointer;
    bool may_be_null;
    bool is_string;
    bool checks_failure = false;
  };
  // `self` is borrowed unless it is a temporary.
  struct Callee {
    Function* function = nullptr;
    std::optional<Input> self;
    std::optional<Input> closure;
    Class* constructed = nullptr;
    Class* called = nullptr;  // for a static method
    std::uint32_t flags = 0;
    bool passes_class_of_self = false;
  };

  static x86::Mem tag_at(const x86::Mem& value) { return field_at(value, layout::tag, 4); }
  static x86::Mem field_at(x86::Mem value, int offset, std::uint32_t bytes) {
    value.addOffset(offset);
    value.setSize(bytes);
    return value;
  }
  static x86::Mem slot_at(std::int32_t offset) { return x86::qword_ptr(frame_register, offset); }
  static bool fits_immediate(std::int64_t number) { return number == static_cast<std::int32_t>(number); }

  // block_compiler.cpp
  [[nodiscard]] bool needs_samples() const;
  Outcome specialised();
  Outcome by_handler();
  void call_handler();
  void forget_operands();
  void after_handler(bool is_other_frame_possible);
  void after_calling_handler();
  // Makes what has been done so far count as before the instruction. Doing the instruction again must be harmless.
  void commit();
  // For where other code has used the registers.
  void forget_registers();
  void compile_instructions(const std::vector<const Instruction*>& left_to_handlers);
  void place_code();
  [[nodiscard]] Instruction* next() const { return pc_ + length_of(*pc_); }

  // exits.cpp
  std::size_t add_exit(const Stub& stub);
  // These jump if the condition holds.
  void retry(Condition condition);
  void general(Condition condition);
  void jump_to_stub(std::optional<Condition> condition, std::size_t exit);
  void jump_to_code(std::optional<Condition> condition, const void* code);
  void go_to(Instruction* target, std::optional<Condition> condition = std::nullopt);
  void go_to(Function& function, Instruction* target, Facts facts, std::optional<Condition> condition = std::nullopt);
  // Ends a conditional jump, given its condition before any negation, and consumes the operands.
  Outcome branch(Truth truth, std::initializer_list<Input> operands = {});
  void defer();
  void tick();
  void check_failure();
  // Code that the common path jumps over. It is emitted at the end of the block, with the registers as they are now.
  Label rarely(std::function<void()> emit);
  void synchronize();
  void transfer_to(const Instruction* pc);
  [[nodiscard]] std::uint32_t here() const;
  // A call on the common path, which ends what the registers that it may overwrite have cached.
  template <typename Function>
  void call(Function* function) {
    call_address(reinterpret_cast<const void*>(function));
  }
  void call_address(const void* function);
  // The same on a rare path, which keeps them.
  template <typename Function>
  void call_preserving(Function* function) {
    call_address_preserving(reinterpret_cast<const void*>(function));
  }
  void call_address_preserving(const void* function);
  void emit_call(const void* function);
  void store_pointer(const x86::Mem& to, const void* pointer, const x86::Gp& scratch = x86::rax);
  void compare_pointer(const x86::Mem& at, const void* pointer);

  // loops.cpp
  // The variables that a block at `target` expects in registers.
  LocalFacts homes_at(const Instruction* target);
  [[nodiscard]] bool is_at_home(const LocalFacts& homes) const;
  // It leaves the flags alone.
  void go_home(const LocalFacts& homes);

  // operands.cpp
  std::size_t choose(LocalFacts::Registers& cached, std::uint32_t& pinned, std::uint32_t allowed);
  x86::Gp allocate(bool must_last = false);
  x86::Xmm allocate_float();
  // Frees the registers that only cache a slot for other uses.
  void unpin_caches();
  void forget_slot(std::int32_t offset);
  void forget_variables();
  // For a write through a place, which in a script may be the slot of a global.
  void forget_payloads();
  void learn(std::int32_t offset, Fact known);
  Fact guard_type_of(const x86::Mem& at, const Value& sample);
  // With a guard on its type.
  Input typed(OperandKind kind, std::int32_t offset);
  // The same, unless guards have kept failing here; then only that it is a value.
  Input any(OperandKind kind, std::int32_t offset);
  Input inside(const x86::Mem& at, const Value* sample, bool exactly);
  static Input constant(const Value& value);
  Input b() { return typed(pc_->kind_b(), pc_->b); }
  Input c() { return typed(pc_->kind_c(), pc_->c); }
  x86::Gp payload(const Input& source);
  void load_payload(const x86::Gp& to, const Input& source);
  x86::Xmm as_float(const Input& source);
  Input listed(std::size_t position, bool needs_type);
  // Stores a copy with a count of its own. A temporary is consumed unless `keeps`.
  void put(const x86::Mem& to, const Input& value, bool keeps = false);
  void consume(const Input& source);
  // Releases what is at `old` when the instruction has done the rest.
  void release_later(const x86::Mem& old, Fact known);
  void test_watched(const x86::Gp& counted);
  void release(const Release& pending);
  void release_slot(const x86::Mem& slot, Fact known);
  void finish();
  // Each assigns to A, which takes over the count.
  void give(Fact exact, std::optional<x86::Gp> value = std::nullopt);
  void give_float(const x86::Xmm& value);
  void give_copy(const Input& value, std::initializer_list<Input> owners = {});
  // The payload is in rax and, unless it is known, the tag in edx.
  void give_scratch(Fact known);
  void give_truth(Truth truth, std::initializer_list<Input> operands);
  void assign(Fact known, const std::function<void(const x86::Mem&)>& write_payload,
              const std::function<void()>& load_payload);
  // The float is in xmm0.
  void give_float_scratch();
  void retain_scratch();
  // Puts in edx the tag of the string in rax.
  void tag_string_in_scratch();

  // variables.cpp
  Outcome copy();
  Outcome free_temporary();
  Outcome make_reference();
  Outcome assign_and_keep();
  Outcome catch_value();
  void guard_direct_target();
  void rebind(const Input& reference);
  Outcome bind();
  Outcome bind_lasting();
  Outcome use_global();

  // arithmetic.cpp
  Outcome step_in(const Input& target);
  Outcome arithmetic();
  Outcome other_operator();
  Outcome divide_integers(const Input& left, const Input& right);
  std::optional<x86::Gp> integer_operation(BinaryOperator operation, const Input& left, const Input& right);
  x86::Gp divide(const Input& left, const Input& right, bool gives_remainder);
  x86::Xmm float_operation(BinaryOperator operation, const Input& left, const Input& right);
  Outcome modify(const Input& target, const Input& operand);
  Outcome cast();
  Outcome raise_to_power();
  static Input as_number(const Input& value);

  // intrinsics.cpp
  Outcome intrinsic(Op op, TypeMask types);
  Outcome give_class_name(const Input& object);
  Outcome without_frame(const Function& function);

  // strings.cpp
  x86::Gp byte_string();
  void guard_offset(const x86::Gp& string, const x86::Gp& offset);
  Outcome get_byte(const Input& text, const Input& index);
  Outcome set_byte(const Input& text);
  void pass_pieces(Inputs pieces);
  Outcome append(const Input& target, Inputs pieces);
  Outcome join();
  void drop_string(const Input& piece);
  void compare_bytes(const Input& left, const Input& right);

  // jumps.cpp
  std::optional<Truth> truth_of(const Input& value);
  Outcome jump_if();
  Outcome jump_if_type();
  Outcome jump_if_ordered();
  Outcome jump_if_equal();
  Outcome jump_if_present(const x86::Mem& slot, const Value* sample, std::initializer_list<Input> operands);
  Outcome jump_table();
  Outcome call_finally();
  Outcome end_finally();
  void order_strings(const Input& left, const Input& right);
  void compare_integers(const Input& left, const Input& right);

  // classes.cpp
  [[nodiscard]] const Class* known_class(const Input& object) const;
  void guard_class(const Input& object);
  // `question` tells this test from others.
  Truth test_class(const Input& object, const void* question, std::function<bool(const Class&)> passes);
  void require(Truth truth);
  // Whether the value passes as it is, with the guards that make sure of that.
  bool guard_type(const Input& value, const TypeCheck& type, Class* scope);
  void guard_method(const Input& object, const Function& method);
  void guard_property(const Input& object, const Property& property, const Function* method_of_object);
  bool guard_class_operand(OperandKind kind, std::int32_t operand, const Class* expected);
  bool guard_called_class(const Input& object);
  Outcome fetch_class();
  Outcome jump_if_instance();
  Outcome get_class_constant();

  // elements.cpp
  enum class Missing : std::uint8_t { IsRare, IsNull, IsAdded };
  std::optional<x86::Mem> locate(const Input& array, const Input& key, Missing missing, const Value*& sample);
  std::optional<x86::Mem> locate_by_position(const x86::Gp& table, const ArrayData& sample, const Value& name,
                                             const Value*& found);
  bool make_unique(Input& array);
  void overwrite(const x86::Mem& slot, const Value* old, const Input& value);
  Outcome get_element();
  Outcome jump_if_element();
  Outcome change_element();
  Outcome push_element();
  Outcome unset_element();
  void give_place(const x86::Mem& place);
  void suspect_before_writing(const x86::Mem& element);

  // properties.cpp
  std::optional<x86::Mem> property_slot(const Input& holder, std::int32_t name, bool writes, const Value*& sample);
  Outcome use_named_property(const Input& holder, const Input& name, std::optional<Input> assigned);
  Outcome get_property();
  Outcome jump_if_property();
  Outcome change_property();
  Outcome give_property_place(const x86::Mem& slot, const Value& sample, const Property* property);
  Outcome use_static();

  // allocation.cpp
  // These leave the object in rax, and may overwrite the other scratch registers.
  void allocate_object(Class& klass, std::uint32_t state_bytes, std::uint32_t slot_count, std::uint8_t flags);
  void instantiate(Class& klass, bool is_constructed);
  void take_object_id(const asmjit::Operand& object);
  // The elements go to a new list, whose count is 1 and which is left in rax.
  void fill_list(Inputs elements);
  Outcome new_array();

  // callees.cpp
  std::optional<Callee> find_callee();
  std::optional<Callee> kept_callee();
  std::optional<Callee> value_callee(const Input& value);
  Outcome keep_named_method();
  void finish_keeping(std::uint32_t flags);
  Fact put_self(const x86::Mem& to, const Callee& callee);
  Outcome keep_callee();
  Outcome jump_if_by_value();

  // calls.cpp
  [[nodiscard]] bool calls_kept_callee() const {
    return info_of(pc_->op).family == OpFamily::CalleeCall && pc_->op != Op::CallWithArray;
  }
  // The operand with this index, for the parameter at `position`.
  std::optional<Input> argument(const Callee& callee, std::uint32_t index, std::uint32_t position);
  std::optional<Input> shared_argument(const Callee& callee, std::uint32_t index, std::uint32_t position);
  std::optional<std::vector<Input>> bound_arguments(const Callee& callee);
  void share_arguments(Inputs arguments);
  Outcome call_function();
  Outcome call_builtin(const Callee& callee, Inputs arguments);
  Outcome call_without_frame(const Function& function, Inputs arguments);
  Outcome call_for_element(const Input& object, Function* Class::MagicMethods::* which, Inputs arguments);
  void call_and_come_back(const Callee& callee, Inputs arguments);
  void take_result(Fact known);
  void take_stack(const asmjit::Operand& bytes);
  Label enter_frame(std::function<void()> load_entry);
  Facts push_frame(const Callee& callee, Inputs arguments);
  Facts fill_frame(const Callee& callee, Inputs arguments, std::uint32_t flags);
  void come_back(Label label);

  // unknown_callees.cpp
  [[nodiscard]] bool has_unknown_callee() const;
  x86::Gp find_unknown_method(const Input& object);
  Outcome keep_unknown_method();
  void guard_unknown_type(const Input& value, const x86::Gp& function, std::size_t position);
  Outcome call_unknown_callee();

  // inlining.cpp
  // False if the call must be made.
  bool inline_getter(const Callee& callee);
  bool inline_constructor(const Callee& callee, Inputs arguments);

  // returns.cpp
  static void drop_result(Tag tag, Counted* counted);
  Outcome return_value();
  bool guard_frame_flags();
  void check_failure_with_result(const x86::Gp& frame, bool stops);
  void return_to_caller();

  // iteration.cpp
  Outcome iterate_start();
  Outcome iterate_next();
  Outcome iterate_key();
  Outcome call_generator();
  void guard_suspended(const x86::Gp& driver, Generator::Status status, bool resumes);
  void resume_generator(const x86::Gp& driver, const Input& sent, std::function<void()> on_finish);

  // generators.cpp
  Outcome start_generator(const Callee& callee, Inputs arguments);
  Outcome make_generator();
  Outcome yield();
  Outcome yield_from();
  Outcome yield_next();
  Outcome generator_return();
  Outcome leave_generator_by_handler();
  void await_resumption(Label label);

  Jit& jit_;
  CodeCache& cache_;
  Vm& vm_;
  Function& function_;
  JitRecords& records_;
  Frame& frame_;
  const Stub::Kind start_kind_;
  Instruction* pc_;
  Facts facts_;
  LocalFacts local_;
  std::uint8_t depth_;
  bool has_samples_ = true;

  asmjit::CodeHolder holder_;
  asmjit::StringLogger logger_;
  x86::Assembler a_;
  asmjit::Section* rare_section_ = nullptr;
  bool is_in_rare_code_ = false;
  std::vector<std::function<void()>> rare_code_;
  struct Exit {
    Label label;
    std::uint32_t stub;
  };
  std::vector<Exit> exits_;

  // Of the instruction being compiled.
  struct Progress {
    Facts facts_before;
    std::optional<std::size_t> retry;
    std::optional<std::size_t> general;
    std::uint32_t pinned = 0;
    std::uint32_t pinned_floats = 0;
    bool may_fail = false;
    bool is_leaving = false;  // the frame is being popped, so its caller is the innermost
  };
  Progress now_;
  std::vector<Release> releases_;
  std::size_t turn_ = 0;
  // The instruction has more operands behind references than there are registers, so the block is begun again.
  bool is_stuck_ = false;
};

}  // namespace minphp
