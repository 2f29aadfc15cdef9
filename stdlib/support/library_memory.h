// The memory of C libraries
//
// A library such as libxml2 takes one allocator for the whole process, and does not say for whom it allocates. So a
// module gives it the functions below, and holds a LibraryScope around each of its calls. What the thread allocates
// meanwhile is charged to that engine, and what it frees is refunded. The blocks are malloc's own, with no header, so
// it does no harm that the host uses the library too, or has used it before.
//
// Hold a scope wherever the library may free as well, as in a destructor; otherwise the charge stays. A callback that
// runs PHP code, or waits, must hold a LibraryScope::Pause, since other coroutines and engines may run inside it.
#pragma once

#include <cstddef>

namespace minphp {

class Vm;
struct LibraryAccount;

class LibraryScope {
 public:
  // What becomes of a request that would pass the memory limit.
  enum class Excess : bool {
    Refused,  // it gives null, with the engine's fatal error pending
    Granted,  // for a library that cannot take null; the script ends at its next safe point
  };

  explicit LibraryScope(Vm& vm, Excess excess = Excess::Refused);
  LibraryScope(const LibraryScope&) = delete;
  LibraryScope& operator=(const LibraryScope&) = delete;
  ~LibraryScope();

  // The engine of the thread's innermost scope, or null. It serves callbacks that have no argument for it.
  static Vm* engine();

  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause();

   private:
    LibraryScope* paused_;
  };

 private:
  friend struct LibraryAccount;

  Vm& vm_;
  LibraryAccount& account_;
  Excess excess_;
  LibraryScope* outer_;
};

// As malloc() and its kin.
void* library_malloc(std::size_t bytes);
void* library_calloc(std::size_t count, std::size_t each);
void* library_realloc(void* block, std::size_t bytes);
char* library_strdup(const char* text);
void library_free(void* block);
// What a block of those really has.
std::size_t library_block_size(void* block);

}  // namespace minphp
