// The journal
//
// Going back to a checkpoint must undo each declaration that has been made since, and yet keep its code warm. So such a
// function, class or constant is *provisional*. Going back takes its name away and leaves it *dormant*, with its caches
// and its machine code, and declaring the same code again only gives the name back.
//
// Whatever has remembered a provisional name must ask again in the next call, where the name may be missing, or mean
// something else. The journal lists those things, and an engine has one only once it has a checkpoint:
//
// - An instruction that has cached such a name is a *name site*. Going back empties its cache. The journal keeps what
//   was there for the JIT, whose code tests instead that the declaration is not dormant.
// - A class constant or a property's default is *volatile* if evaluating it has read a provisional name or made an
//   object. Going back forgets its value. Any other stays evaluated.
// - A static variable that has got its first value loses it again.
//
// vm/lifecycle/checkpoint.h undoes the rest: objects, globals, settings and the state of modules.
#pragma once

#include <array>
#include <bitset>
#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "vm/engine/registry.h"

namespace minphp {

struct NameSite {
  // Each instruction that caches a name has one word of cache.
  using Words = std::array<Instruction, 2>;

  Function* function = nullptr;
  const Tenure* tenure = nullptr;  // of the class or function that it names, if that is provisional
  CodeUnit* unit = nullptr;        // the owner of that
  const Value* cell = nullptr;     // of a provisional or volatile constant; undefined while there is none
  Tag last_tag = 0;                // of that constant
  bool needs_handler = false;      // no test in compiled code could tell whether the cache still holds
  bool is_filled = false;          // it has run since the last restore
  Words last{};                    // otherwise, what it held then
};

class Journal {
 public:
  explicit Journal(Vm& vm) : vm_(vm) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // For a new checkpoint: all that is provisional now becomes lasting.
  void commit();
  // Undoes all since the last commit(). Releasing a value must run no PHP code.
  void undo();

  // A copy of the name that lasts until undo(), or for good after commit().
  std::string_view keep_name(std::string_view name);
  // The one record for all provisional constants of that name, and a key that lasts as long.
  std::pair<std::string_view, Constant*> constant_named(const std::string& key);
  // A class's name that is not its own: an alias, or the short name of a built-in.
  void note_alias(std::string_view name) { aliases_.set(name, true); }
  [[nodiscard]] bool is_alias(std::string_view name) const { return aliases_.find(name); }
  // The function for a built-in's short name, which is made once. It is null until then.
  Function*& short_function(const void* row) { return short_functions_[row]; }

  // Each is for an instruction of `function` that has looked up a name, and may be about to cache it.
  void note_class(Function& function, Instruction& pc, const Class& klass, std::string_view name);
  void note_function(Function& function, Instruction& pc, const Function& callee);
  void note_constant(Function& function, Instruction& pc, const Value& cell);
  // The name is in a namespace, which lacks it, and so has led to the global one.
  void note_fallback(Function& function, Instruction& pc, std::string_view name);
  NameSite& note_site(Function& function, Instruction& pc);
  // A function or constant is about to be declared, which instructions may have fallen back from in an earlier call.
  void note_declaration(std::string_view name);
  [[nodiscard]] const NameSite* find_site(Instruction& pc) const;
  // Empties the cache of an instruction that find_site() knows.
  static void empty_site(const Function& function, Instruction& pc);
  // Code is about to be freed or replaced. `is_gone` says which functions.
  void forget_sites(absl::FunctionRef<bool(const Function&)> is_gone);

  // Each is about to get a value that undo() takes away.
  void note_volatile(ClassConstant& constant);
  void note_volatile(Class& klass);
  void note_static(Function& function, std::size_t number);

  // It grows whenever something provisional or volatile is read, which tells an evaluation that it is volatile too.
  std::uint64_t provisional_reads = 0;

 private:
  static constexpr std::size_t fallback_bits = 1U << 16;

  void empty_fallback_sites(std::string_view name);
  void free_dormant_constants();

  Vm& vm_;
  std::deque<std::string> names_;
  std::size_t lasting_names_ = 0;
  std::size_t bytes_of_names_ = 0;  // of the others
  CaselessMap<bool> aliases_;
  std::unordered_map<const void*, Function*> short_functions_;
  std::unordered_map<std::string, Constant> constants_;
  std::size_t constants_before_sweep_ = 0;

  std::unordered_map<Instruction*, NameSite> sites_;
  std::vector<std::pair<Instruction* const, NameSite>*> filled_sites_;
  std::bitset<fallback_bits> fallback_targets_;  // by the hashes of the global names
  std::unordered_set<std::uint32_t> shadowing_;  // the hashes of names that some call has declared in front of those

  std::vector<ClassConstant*> volatile_constants_;
  std::vector<Class*> volatile_classes_;
  std::vector<std::pair<Function*, String>> statics_;
};

}  // namespace minphp
