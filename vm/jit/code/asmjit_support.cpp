// What lets Debian's libasmjit.a go into a shared object
//
// That archive was compiled for programs, so its code takes each variable to lie in the same file as itself. For
// AsmJit's own that is true once the linker hides them, which cmake/libraries.cmake asks for. But one member,
// globals.cpp.o, also uses variables of the C library, such as stderr. This file defines all three functions of that
// member, so that the linker never takes it.
#include <asmjit/core.h>

#include <cstdio>
#include <cstdlib>

// Nothing in libminphp.a need call the functions, so links name this symbol to get the file out of that archive.
extern "C" const char minphp_asmjit_support = 0;

ASMJIT_BEGIN_NAMESPACE

const char* DebugUtils::errorAsString(Error err) noexcept {
  switch (err) {
    case kErrorOk:
      return "no error";
    case kErrorOutOfMemory:
      return "out of memory";
    case kErrorTooLarge:
      return "the code is too large";
    case kErrorInvalidInstruction:
      return "no such instruction for these operands";
    case kErrorInvalidAddress:
      return "an address cannot be encoded";
    case kErrorInvalidDisplacement:
      return "a displacement is out of range";
    case kErrorInvalidImmediate:
      return "an immediate is out of range";
    default:
      return "an error of AsmJit; see asmjit::ErrorCode";
  }
}

void DebugUtils::debugOutput(const char* str) noexcept { std::fputs(str, stderr); }

void DebugUtils::assertionFailed(const char* file, int line, const char* msg) noexcept {
  std::fprintf(stderr, "%s:%d: AsmJit's assertion failed: %s\n", file, line, msg);
  std::abort();
}

ASMJIT_END_NAMESPACE
