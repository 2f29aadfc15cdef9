// Upcalls: all that a layer of vm/ asks of those above it
//
// Each folder includes only from the folders below. But PHP is recursive: a warning may call the script's handler, an
// allocation may start the collector, and a class name may start an autoloader. Such calls against the order are
// declared here and nowhere else, and each is defined in the folder that its heading names. The linker binds them, so
// they cost what any call does. tools/check-layers refuses any other function that is used from below.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "vm/engine/failures.h"
#include "vm/model/arguments.h"
#include "vm/model/frame.h"
#include "vm/model/tables.h"

namespace minphp {

struct Callable;
struct SourcePosition;

// vm/semantics. Callable and Vm have shorter names for these.

Value call_callable(Vm& vm, const Callable& callable, Arguments arguments);
Value apply_callable(Vm& vm, const Callable& callable, const Array& arguments);
Failed throw_builtin(Vm& vm, std::string_view builtin_class, TextPieces message);
void raise_diagnostic(Vm& vm, int level, std::string message, SourcePosition position);

// vm/scheduling

// For a built-in that C++ has called, and that has asked for a switch. It gives what the built-in finally does.
Value await_builtin(Vm& vm, Frame& builtin);
// The two ends of a FirstUse. The first may wait for another coroutine.
bool claim_first_use(Vm& vm, const std::string& name);
void release_first_use(Vm& vm, const std::string& name);
// A script's frame is about to be popped, however it has ended; see running_files.h.
void end_file_run(Vm& vm, const Frame& frame);

// vm/gc

// A full collection, which first runs the garbage's destructors. It gives the number of objects and arrays freed.
// While destructors are postponed, it leaves the garbage that has any.
std::size_t collect_cycles(Vm& vm);

// vm/loading

// `code` is empty, and gets the declaration.
Class& link_builtin_class(Vm& vm, const BuiltinClass& entry, ClassCode& code);
// Runs the autoloaders until one declares the class. Null if none does.
Class* autoload_class(Vm& vm, std::string_view name);

// vm/interpreter: the interface through which code is run

// Runs the innermost frame, which is marked as an entry, from its `pc` until it has returned or unwound.
Value execute(Vm& vm);
// The rest of execute(), once compiled code has given `pc`.
Value finish_executing(Vm& vm, Instruction* pc);
// Runs from `pc` in the innermost frame, or unwinds if a failure is pending. It stops when an entry frame has ended,
// whose result is then in Vm::returned, or when Coroutines::switch_target is set. `is_carried` says that nothing but a
// carrier's loop is beneath it, so that it may also go on in other coroutines.
void dispatch(Vm& vm, Instruction* pc, bool is_carried = false);

// These three give the instruction to go on with, in what is then the innermost frame, or null where dispatch() stops.
// Runs the built-in whose frame is the innermost.
Instruction* run_builtin(Vm& vm, Frame& frame);
// Finishes the built-in that suspended in the innermost frame.
Instruction* resume_builtin(Vm& vm, BuiltinBody on_resume);
// For a budget that has run out just before `pc`.
Instruction* serve_safe_point(Vm& vm, Instruction* pc);

// vm/jit. The first three give an instruction as those above do.

// At a safe point before `pc`: counts the function's heat, and runs compiled code if it is hot.
Instruction* run_if_hot(Vm& vm, Instruction* pc, bool is_carried);
// As run_if_hot, where C++ starts or resumes a frame.
Instruction* run_compiled(Vm& vm, Instruction* pc, bool is_carried);
// For the header of a loop that has Instruction::compiled_variant.
Instruction* run_compiled_loop(Vm& vm, Instruction* pc, bool is_carried);
// Goes on at the `compiled_return` of a frame that has just given an owned value and been popped.
Instruction* return_to_compiled(Vm& vm, const void* code, Tag tag, std::int64_t payload, bool is_carried);
// What machine code and its records have been charged.
std::size_t machine_code_bytes(const Vm& vm);
// Drops all machine code, and runs no PHP code. What is still hot is compiled again.
void discard_machine_code(Vm& vm);
// Sets the flag, and discards the machine code that has taken it to be false.
void break_assumption(Vm& vm, bool& flag);

}  // namespace minphp
