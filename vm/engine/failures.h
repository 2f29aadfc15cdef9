// Failures
//
// A PHP exception, an exit and a fatal error are never a C++ throw. Each is a value that stays pending here while
// functions return one by one, until the interpreter finds a catch or finally block for it or the host takes it.
//
// So after anything that can run PHP code (a call, a conversion, a warning, releasing a value), C++ code asks
// Vm::failed(), and returns if that says yes.
#pragma once

#include <cstdint>
#include <utility>

#include "vm/model/object.h"

namespace minphp {

// From the mildest to the gravest.
enum class Failure : std::uint8_t {
  None,
  Exception,
  Unwind,  // a suspended generator or coroutine is being destroyed: finally blocks run, catch blocks do not
  Exit,    // neither runs, but destructors do
  Fatal,   // nor do destructors; Diagnostics::fatal_error says what it was
};

struct PendingFailure {
  Failure kind = Failure::None;
  ObjectRef exception;
};

// What a function that has just raised an error returns. It converts to any Result.
struct Failed {};

struct Failures {
  // An exception that is already pending becomes its previous.
  Failed throw_object(ObjectRef throwable);
  Failed exit(int status);
  // Takes what is pending, to handle it or to run other code first.
  PendingFailure take();
  // Puts it back. Of two exceptions the newer wins, with the older as its previous; otherwise the graver wins.
  void restore(PendingFailure older);

  Failure kind = Failure::None;
  int exit_status = 0;
  ObjectRef exception;  // null unless `kind` is Exception
};

}  // namespace minphp
