// The emitter
//
// An instruction names a slot or a constant by its distance in bytes, which is not known until the whole function has
// been compiled: the temporaries lie after the locals, and the constants after the code. So the emitter first collects
// Pending instructions, whose Operands say only "local 2", "constant 0" or "label 5". Until then the compiler may amend
// the last one, which is how `$a = $b + 1` becomes one AddK that writes to $a.
//
// assemble() then improves a few pairs of neighbours, lays out the words (lang/bytecode/instruction.h), and encodes
// each Operand as an OperandKind and an offset.
#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "lang/bytecode/compiled_file.h"
#include "lang/bytecode/opcode.h"
#include "lang/compiler/local_numbers.h"

namespace minphp {

struct Label {
  std::uint32_t number;
};

// An operand of a Pending instruction, and so also where the value of a compiled expression will be.
struct Operand {
  enum class Kind : std::uint8_t {
    None,
    Local,
    This,
    Temporary,
    CallResult,  // a temporary that a by-reference parameter takes with a notice
    Borrowed,    // a temporary that is read without being consumed
    Constant,
    Number,
    Target,
  };

  Operand() = default;
  Operand(Kind of_kind, std::int64_t at) : kind(of_kind), index(static_cast<std::int32_t>(at)) {}
  Operand(Label label) : Operand(Kind::Target, label.number) {}
  static Operand number(std::int64_t value) { return {Kind::Number, value}; }

  [[nodiscard]] bool is_present() const { return kind != Kind::None; }
  [[nodiscard]] bool is_local() const { return kind == Kind::Local; }
  [[nodiscard]] bool is_constant() const { return kind == Kind::Constant; }
  [[nodiscard]] bool is_temporary() const { return kind == Kind::Temporary || kind == Kind::CallResult; }
  [[nodiscard]] Operand borrowed() const { return is_temporary() ? Operand(Kind::Borrowed, index) : *this; }
  // A copy for an operand list, whose entries each have the line that their warnings report.
  [[nodiscard]] Operand on_line(std::uint32_t number) const {
    Operand placed = *this;
    placed.line = number;
    return placed;
  }
  bool operator==(const Operand& other) const { return kind == other.kind && index == other.index; }

  Kind kind = Kind::None;
  std::int32_t index = 0;
  std::uint32_t line = 0;  // 0 for that of the instruction
};

using Operands = absl::InlinedVector<Operand, 8>;

class Emitter {
 public:
  struct Pending {
    Op op;
    std::uint8_t mode = 0;
    std::uint8_t flags = 0;
    Operand a;
    Operand b;
    Operand c;
    std::uint32_t line = 0;
    std::uint32_t list_start = 0;
    std::uint32_t list_size = 0;

    template <typename Mode>
    Pending& with_mode(Mode value) {
      mode = static_cast<std::uint8_t>(value);
      return *this;
    }
  };
  using JumpTable = std::vector<std::pair<Value, Label>>;

  Emitter(FunctionCode& function, LiteralMaker& literals)
      : function_(function), literals_(literals), locals_(literals) {}

  // The result is valid until another instruction is emitted.
  Pending& emit(Op op, Operand a = {}, Operand b = {}, Operand c = {});
  Pending& emit_list(Op op, Operand a, Operand b, Operand c, std::span<const Operand> list);
  // The last instruction, if it writes `result` and nothing jumps past it.
  Pending* producer_of(Operand result);

  // Gives precedes_callee to each instruction from `start` on that can raise something.
  void mark_preceding_callee(std::uint32_t start);

  Operand local(std::string_view name) { return {Operand::Kind::Local, locals_.number_of(name)}; }
  // The next local, which no other has the name of.
  void add_local(const String& name) { locals_.add(name); }
  // See FunctionCode::rest_slot().
  void add_rest_slot() { locals_.add_hidden(literals_.intern("...")); }
  Operand constant(const Value& value);
  Operand text(std::string_view bytes) { return constant(literals_.intern(bytes)); }
  [[nodiscard]] const Value& value_of(Operand constant) const { return constants_[constant.index]; }
  // A constant that maps each key to its label's offset. The first of equal keys wins.
  Operand jump_table(JumpTable table);

  // Temporaries are a stack: set `top` back to give up those above it.
  Operand temporary() {
    function_.temporary_count = std::max(function_.temporary_count, top + 1);
    return {Operand::Kind::Temporary, top++};
  }
  std::uint32_t top = 0;
  std::uint32_t line = 0;

  Label label();
  void bind(Label label);
  [[nodiscard]] std::uint32_t position() const { return static_cast<std::uint32_t>(pending_.size()); }
  // Adds a region that reaches from the instruction at position `start` to the last one emitted.
  void add_region(Region::Kind kind, std::uint32_t start, Label handler, Operand slot);

  void assemble(Heap& heap);

 private:
  void return_instead_of_jumping();
  void return_without_copying();
  void chain_arithmetic();

  FunctionCode& function_;
  LiteralMaker& literals_;
  // Most functions are small enough to need no allocation for these.
  absl::InlinedVector<Pending, 32> pending_;
  Operands lists_;
  absl::InlinedVector<Value, 16> constants_;
  // By a hash of each constant, the number of the last with that hash. Sharing a constant only saves a word.
  std::array<std::uint32_t, 32> recent_constants_{};
  std::map<std::int32_t, JumpTable> jump_tables_;
  LocalNumbers locals_;
  absl::InlinedVector<std::uint32_t, 12> labels_;
  std::uint32_t last_bound_ = 0;
};

}  // namespace minphp
