// Prints docs/bytecode.md: the text below, and then the rows of opcodes.def by family and name.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "lang/bytecode/opcode.h"

namespace minphp {
namespace {

constexpr std::string_view opening = R"(# Bytecode

`./dev docs` writes this page from [opcodes.def](../lang/bytecode/opcodes.def) and
[describe_bytecode.cpp](../tools/describe_bytecode.cpp). [architecture.md](architecture.md) says how the code is run.
Bytecode is never stored, so its instructions and their numbers may change in any release.

`minphp --dump=bytecode FILE` lists a script's instructions. For `function f($a) { return $a > 0 ? $a * 2 : -1; }`:

```
1: JumpIfGreaterK @4, $a, 0 /1
2: MultiplyK T0, $a, 2 /2
```

Each line has the number of the instruction's first word, its name, and its operands. `$a` is a local, `T0` a temporary,
`@4` a target, `_` an absent operand and `/1` the mode.

## Encoding

A function's code is a sequence of 16-byte words. An instruction's first word holds its opcode, its length, a byte
called `mode`, and three operands A, B and C with their kinds. The words of its inline cache follow, and then its list
of operands, if it has one, four to a word. In a meaning, `...` is that list.

| Kind of operand | Encoded as | Owner of the value |
|---|---|---|
| Local | A byte offset from the frame | The variable. It may be undefined or a reference |
| Temporary | A byte offset from the frame | The instruction that reads it, which consumes it. One that is encoded as a local is only borrowed |
| Constant | A byte offset from the instruction | The file |
| Other | A number, or a jump's byte offset from the instruction | None |

| Form | Meaning |
|---|---|
| cache N | It has N words of inline cache |
| listed | It has a list of operands. `mode` is their number, except in MakeClosure |
| assigns | With the flag `keeps_result`, it leaves the assigned value in C |
| discards | It has no A, and so has the flag `discards_result` |
| in_generator | It stands only in a generator |
| rewritten | The compiler never makes it. Another instruction turns into it as it runs |
| by_operator | `mode` holds a `BinaryOperator` |
| by_access | `mode` holds an `Access`: why the value or its place is fetched |
| may_precede_callee | `mode` may say that it makes an argument for a call whose callee must be found before it warns |

## Types of operands

The interpreter and the JIT take these on trust, and the [verifier](../lang/bytecode/verifier.h) checks them.

| Type | What the operand is |
|---|---|
| Result | A variable or a temporary that is written |
| NewValue, NewPlace, NewClass, NewCallee, NewWalk, NewWayBack | A temporary that gets a value; a pointer to a variable, element or property; a class; a callee and its receiver, which take two; the state of a `foreach` or `yield from`; where a `finally` block goes on |
| Value, MaybeValue | A local, a temporary or a constant; the second may be absent |
| Slot | A local or a temporary |
| Owned | A temporary's value, which may be a reference |
| Spent | A temporary, whatever it holds |
| Literal, Name, MaybeName, Table | A constant; a constant string; that or nothing; a constant array |
| Member | A slot or a constant string |
| Position | An argument's number or name |
| Class | A name, a temporary from NewClass, or `self`, `parent` or `static` |
| ValueOrRelative | A value, or `self`, `parent` or `static` |
| Callee, Receiver | The first and the second temporary from NewCallee |
| Walk, MovingWalk | A temporary from NewWalk; the second moves on |
| WayBack | A temporary from NewWayBack, or the failure that a `finally` block holds up |
| Variable | A local that is changed |
| Place | A local, `$this`, or a temporary with a place or a value, that is changed |
| Growing | A temporary's array, which stays there |
| Spread | A value whose elements may become references |
| Checked | A temporary's value, which stays there; or absent |
| Target | Where to jump |
| Number, FunctionNumber, ClassNumber, ConstantNumber, StaticNumber | A plain number; that of a function, class or constant of the file; that of a static variable of the function |

## Effects

The effects are what an instruction may do in the worst case. Builds with assertions check them each time a general
handler runs. They leave out the limits: whatever allocates or takes long may end the script with a fatal error.

Operands have effects too, which the tables do not repeat. Reading an undefined variable warns, consuming a temporary
or overwriting a variable may run a destructor, and a typed reference coerces what it is given. So Copy has no effects
of its own, but `may_run_php` unless B is defined and A holds no array, object, resource or reference. In C++,
`OpInfo::own_effects` is what a row states, and `OpInfo::effects` adds those of the operands.

| Effect | Meaning |
|---|---|
| may_throw | It may leave an exception or an exit pending |
| may_suspend | Other coroutines, or a generator's consumer, may run before the next instruction |
| may_run_php | It may run an error handler, a destructor, `__toString`, an autoloader or the like. This implies may_throw and may_suspend |
| may_read_locals, may_write_locals | It may reach the function's variables by name |
| may_alias_locals | A variable among its operands may become a reference |
| may_jump | It may go on elsewhere in its function. A Target operand implies this |
| ends | It never falls through to the next instruction |
| may_enter_frame | It may go on in a callee, a hook, an included script or a generator |
| calls | It has its callee's effects, such as those of `extract()` on the locals. This implies may_run_php, may_enter_frame and may_alias_locals |
| yields | It may leave its generator's frame, to be resumed. This implies may_suspend |
| returns | It leaves its frame |

An instruction that has may_jump, ends or returns is the last of its basic block.

A built-in's row states effects too ([tables.h](../vm/model/tables.h)). By default it may do anything but touch its
caller's variables and arguments. A `pure()` one, given the same arguments after coercion, gives the same result or
throws the same error, and does nothing else. One that is `pure_but_warns()` may also raise the same diagnostics.
)";

struct Row {
  Op op;
  std::array<std::string_view, 3> types;
  std::string_view form;
  std::string_view effects;
  std::string_view meaning;
};

constexpr Row rows[] = {
#define MINPHP_OP(name, family, a, b, c, cache, handler, form, effects, meaning) \
  {Op::name, {#a, #b, #c}, #form, #effects, meaning},
#include "lang/bytecode/opcodes.def"
};

struct Section {
  std::string_view title;
  std::string_view remark;
};

Section section_of(OpFamily family) {
  switch (family) {
    case OpFamily::Variable:
      return {"Variables"};
    case OpFamily::Step:
      return {"Steps"};
    case OpFamily::Arithmetic:
      return {"Arithmetic", "With the flag `feeds_next`, the interpreter hands an int result on in a register."};
    case OpFamily::Operator:
      return {"Other operators"};
    case OpFamily::Comparison:
      return {"Comparisons", "With `jump_mode::negated` in `mode`, the condition is reversed."};
    case OpFamily::Jump:
      return {"Other jumps", "With `jump_mode::negated` in `mode`, a condition is reversed, except in JumpTable."};
    case OpFamily::ArrayLiteral:
      return {"Array literals"};
    case OpFamily::Element:
      return {"Elements"};
    case OpFamily::Property:
      return {"Properties"};
    case OpFamily::StaticProperty:
      return {"Static properties"};
    case OpFamily::Name:
      return {"Constants and class names"};
    case OpFamily::Declaration:
      return {"Declarations"};
    case OpFamily::DirectCall:
      return {"Direct calls", "These find their callee after their arguments, where no script can tell."};
    case OpFamily::IntrinsicCall:
      return {"Calls of intrinsics", "CallFunction becomes one of these, whose usual cases need no frame."};
    case OpFamily::GeneratorMethod:
      return {"Methods of generators", "CallMethod becomes one of these. On any other object they call the method."};
    case OpFamily::FindCallee:
      return {"Finding a callee", "The callee waits in two temporaries while the arguments are evaluated."};
    case OpFamily::CalleeUse:
      return {"Using a callee that has been found"};
    case OpFamily::CalleeCall:
      return {"Calling a callee that has been found"};
    case OpFamily::Return:
      return {"Returns"};
    case OpFamily::Iteration:
      return {"foreach"};
    case OpFamily::Generator:
      return {"Generators"};
    case OpFamily::Exception:
      return {"Exceptions"};
    case OpFamily::Other:
      break;
  }
  return {"The rest"};
}

std::string replaced(std::string_view text, std::string_view old_text, std::string_view new_text) {
  std::string result(text);
  for (std::size_t at = 0; (at = result.find(old_text, at)) != std::string::npos; at += new_text.size()) {
    result.replace(at, old_text.size(), new_text);
  }
  return result;
}

// Of a column such as `listed | rewritten`.
std::string names_of_bits(std::string_view column) { return column == "0" ? "" : replaced(column, " | ", ", "); }

// PHP's operators would be taken for Markdown.
std::string escaped(std::string_view meaning) {
  std::string text;
  for (const char byte : meaning) {
    if (std::string_view("|*<[$~").find(byte) != std::string_view::npos) text += '\\';
    text += byte;
  }
  return text;
}

std::string line_of(const Row& row) {
  const OpInfo& info = info_of(row.op);
  std::string line = concat("| ", info.name, " | ");
  for (const std::string_view type : row.types) line += concat(type == "None" ? "" : type, " | ");
  std::string form = names_of_bits(row.form);
  if (info.cache_words > 0) form += concat(form.empty() ? "" : ", ", "cache ", int{info.cache_words});
  return concat(line, escaped(row.meaning), " | ", names_of_bits(row.effects), " | ", form, " |\n");
}

std::string page() {
  std::vector<Row> sorted(std::begin(rows), std::end(rows));
  std::ranges::sort(sorted, {}, [](const Row& row) { return std::pair(info_of(row.op).family, info_of(row.op).name); });
  std::string text(opening);
  std::optional<OpFamily> family;
  for (const Row& row : sorted) {
    if (family != info_of(row.op).family) {
      family = info_of(row.op).family;
      const Section section = section_of(*family);
      text += concat("\n## ", section.title, "\n\n", section.remark, section.remark.empty() ? "" : "\n\n",
                     "| Instruction | A | B | C | Meaning | Effects | Form |\n|---|---|---|---|---|---|---|\n");
    }
    text += line_of(row);
  }
  return text;
}

}  // namespace
}  // namespace minphp

int main() { return std::fputs(minphp::page().c_str(), stdout) < 0 || std::fflush(stdout) != 0 ? 1 : 0; }
