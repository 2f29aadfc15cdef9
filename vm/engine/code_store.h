// An engine's code units: it takes files in, finds a source that it has compiled before, and frees what is idle.
//
// Idle units are freed in sweeps, since each sweep must clear the caches that could name them. One whose source has
// come a second time is likely to come again, so those stay, most recent first, within an eighth of the memory limit.
// So does all that the last call before a restore has used.
#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "vm/model/code_unit.h"

namespace minphp {

class Vm;

// Reach it by vm.registry.code().
class CodeStore final : private CodeAccount {
 public:
  explicit CodeStore(Vm& vm);
  CodeStore(const CodeStore&) = delete;
  CodeStore& operator=(const CodeStore&) = delete;
  ~CodeStore();

  // For a file that nothing else has. If its literals are counted already, they take `counted_bytes`.
  LoadedFile take(std::shared_ptr<CompiledFile> file, std::size_t counted_bytes = 0);
  // A number that no unit has had, to tell its anonymous classes from those of another with the same source.
  std::uint64_t new_number() { return ++uses_; }
  // For one that other engines may share.
  LoadedFile borrow(const std::shared_ptr<const CompiledFile>& file);
  // A unit with no file.
  CodeHold make_unit();
  // A unit can be found again by a key for as long as it lasts. Null if none has the key.
  void remember(CodeUnit& unit, std::string key);
  CodeUnit* find(std::string_view key);

  // The owner of a class that is linked after a checkpoint. It lasts until the restore, or for as long as it is reused.
  CodeUnit& make_home(CodeUnit* of_code);
  // The owner of functions whose code is in one unit, and whose scope is in another.
  CodeUnit& bridge(CodeUnit& of_code, CodeUnit& of_scope);

  void refund(CodeUnit& unit, std::size_t bytes);
  void sweep_if_due();
  void free_all_idle();
  // As the Journal's.
  void commit();
  void undo();

  template <typename Visit>
  void for_each_unit(Visit visit) const {
    for (const auto& unit : units_) visit(*unit);
    for (const auto& unit : kept_) visit(*unit);
  }

 private:
  struct KeyHash {
    std::size_t operator()(std::string_view key) const { return hash_bytes(key); }
  };

  void unit_grew(std::size_t bytes) override;
  void unit_fell_idle(std::size_t weight) override;
  void provisional_unit_kept(CodeUnit& unit) override;
  [[nodiscard]] std::size_t bytes_between_sweeps() const;
  // Whether it has freed any.
  bool sweep(std::size_t reusable_bytes);
  void free_units(std::vector<std::unique_ptr<CodeUnit>> dead);

  Vm& vm_;
  std::vector<std::unique_ptr<CodeUnit>> units_;
  std::vector<std::unique_ptr<CodeUnit>> kept_;
  std::vector<CodeUnit*> kept_for_now_;  // provisional ones
  std::unordered_map<std::string_view, CodeUnit*, KeyHash> by_key_;
  std::vector<std::uint32_t> freed_keys_;  // the hashes of some, each in the place that it gives
  std::size_t total_weight_ = 0;
  std::size_t idle_weight_ = 0;  // of those that have fallen idle since the last sweep
  std::uint64_t uses_ = 0;
  std::uint64_t call_ = 1;  // grows with each undo()
};

// Each function and each class of the engine, whoever owns it.
void for_each_function(Vm& vm, absl::FunctionRef<void(Function&)> visit);
void for_each_class(Vm& vm, absl::FunctionRef<void(Class&)> visit);

// Makes the file fit for other threads to read, for as long as the engine lives.
void share_with_threads(const CompiledFile& file);

}  // namespace minphp
