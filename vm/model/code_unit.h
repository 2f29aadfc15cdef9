// Code that an engine can free.
//
// A file that declares a named function or class stays for as long as the engine, as on PHP. Any other is a CodeUnit:
// it owns the functions and anonymous classes that the engine makes from it, and is held by the frames of its top-level
// code, by closures, by instances of its classes and by machine code. When the last of those lets go, the CodeStore
// frees it. Whatever takes a plain pointer into a unit for an unknown time calls keep() instead.
//
// After a checkpoint every file is a unit, and so is each linked class. These are *provisional*: keep() holds them only
// until the engine goes back, which takes away all that could point into them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "lang/bytecode/compiled_file.h"

namespace minphp {

class Class;
struct Function;

class CodeUnit;

// What a unit tells the store that it is in.
class CodeAccount {
 public:
  virtual void unit_grew(std::size_t bytes) = 0;
  virtual void unit_fell_idle(std::size_t weight) = 0;
  virtual void provisional_unit_kept(CodeUnit& unit) = 0;

 protected:
  ~CodeAccount() = default;
};

class CodeUnit {
 public:
  explicit CodeUnit(CodeAccount& account);
  CodeUnit(const CodeUnit&) = delete;
  CodeUnit& operator=(const CodeUnit&) = delete;
  ~CodeUnit();

  // Each takes null for code that stays.
  static void hold(CodeUnit* unit) {
    if (unit != nullptr) ++unit->holders_;
  }
  static void release(CodeUnit* unit) {
    if (unit != nullptr && --unit->holders_ <= unit->machine_code_holders) unit->fall_idle();
  }
  static void keep(CodeUnit* unit) {
    if (unit == nullptr || unit->is_kept_) return;
    unit->is_kept_ = true;
    if (unit->is_provisional) unit->account_.provisional_unit_kept(*unit);
  }
  [[nodiscard]] bool is_kept() const { return is_kept_; }

  // Holds an older unit for as long as this one lasts. It takes null.
  void need(CodeUnit* other);
  [[nodiscard]] bool needs(const CodeUnit* other) const;

  // Until the unit is freed.
  void charge(std::size_t bytes);

  std::shared_ptr<CompiledFile> file;  // may be null
  std::vector<std::unique_ptr<Class>> classes;
  std::vector<std::unique_ptr<Function>> functions;
  std::vector<Value*> globals;             // the cells that its instructions have pinned
  std::uint32_t machine_code_holders = 0;  // how many of the holders are the JIT's
  bool is_provisional = false;

 private:
  friend class CodeStore;

  void fall_idle();

  CodeAccount& account_;
  std::uint32_t holders_ = 0;
  bool is_kept_ = false;
  bool awaits_sweep_ = false;
  bool is_reused_ = false;
  std::uint64_t last_use_ = 0;
  std::uint64_t last_call_ = 0;  // in which it was kept, counting from one restore to the next; 0 for none
  std::vector<CodeUnit*> needed_;
  std::size_t charged_ = 0;
  std::size_t weight_ = 0;  // `charged_` and its literals, which are charged as values
  std::string key_;         // by which it can be found again; empty if it cannot
  std::weak_ptr<const CompiledFile> original_;
};

// Holds a unit, or nothing.
class CodeHold {
 public:
  explicit CodeHold(CodeUnit* unit = nullptr) : unit_(unit) { CodeUnit::hold(unit); }
  CodeHold(const CodeHold& other) : CodeHold(other.unit_) {}
  CodeHold& operator=(CodeHold other) noexcept {
    std::swap(unit_, other.unit_);
    return *this;
  }
  ~CodeHold() { CodeUnit::release(unit_); }

  [[nodiscard]] CodeUnit* get() const { return unit_; }

 private:
  CodeUnit* unit_;
};

// A file that an engine has taken in, and that lasts for as long as this does.
class LoadedFile {
 public:
  explicit LoadedFile(const CompiledFile& file) : file_(&file), hold_(file.unit) {}
  operator const CompiledFile&() const { return *file_; }

 private:
  const CompiledFile* file_;
  CodeHold hold_;
};

}  // namespace minphp
