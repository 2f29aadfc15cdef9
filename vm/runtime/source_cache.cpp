#include "vm/runtime/source_cache.h"

#include <unordered_map>
#include <unordered_set>

#include "vm/runtime/script_frames.h"
#include "vm/vm.h"

namespace minphp {
namespace {

class SourceCache : public ModuleState {
 public:
  std::shared_ptr<const CompiledFile> compile(Vm& vm, std::string_view source, CompileOptions options,
                                              Declarations declarations) {
    std::string key = concat(options.path, std::string_view(options.returns_one ? "\0001" : "\0000", 2), source);
    if (const auto found = files_.find(key); found != files_.end()) return found->second;
    if (files_.size() >= next_sweep_ || added_bytes_ >= bytes_between_sweeps) sweep(vm);

    LiteralPool& pool = vm.registry.literals();
    const std::size_t pooled_before = pool.bytes();
    if (options.kind == SourceKind::Code) options.literals = &pool;
    std::shared_ptr<const CompiledFile> file = compile_for(vm, source, options);
    vm.heap.charge(pool.bytes() - pooled_before);
    // A source that was too deep for the stack may fit the next time.
    const bool is_reusable = file->script != nullptr && !vm.failed() &&
                             (declarations == Declarations::Kept || (file->classes.empty() && file->hoisted.empty()));
    if (!is_reusable) {
      if (file->script != nullptr) vm.registry.retain(file);
      return file;
    }
    if (is_disposable(*file)) added_bytes_ += key.size();
    return files_.emplace(std::move(key), std::move(file)).first->second;
  }

 private:
  static constexpr std::size_t files_between_sweeps = 256;
  static constexpr std::size_t bytes_between_sweeps = std::size_t{64} << 10;

  // Drops the disposable files that are not running. Machine code points into its function, so hot ones stay.
  void sweep(Vm& vm) {
    std::unordered_set<const FunctionCode*> unused;
    for (const auto& [key, file] : files_) {
      if (file.use_count() == 1 && is_disposable(*file)) unused.insert(file->script);
    }
    for (const auto& function : vm.registry.all_functions()) {
      if (function->native_code != nullptr) unused.erase(function->code);
    }
    forget_scripts(vm, unused);
    std::erase_if(files_, [&](const auto& entry) { return unused.contains(entry.second->script); });
    next_sweep_ = (2 * files_.size()) + files_between_sweeps;
    added_bytes_ = 0;
  }

  std::unordered_map<std::string, std::shared_ptr<const CompiledFile>> files_;
  std::size_t next_sweep_ = files_between_sweeps;
  std::size_t added_bytes_ = 0;
};

}  // namespace

std::shared_ptr<const CompiledFile> compile_once(Vm& vm, std::string_view source, CompileOptions options,
                                                 Declarations declarations) {
  return vm.state<SourceCache>().compile(vm, source, options, declarations);
}

bool is_disposable(const CompiledFile& file) {
  return &file.literals != &file.own_literals && file.functions.size() <= 1 && file.classes.empty() &&
         file.constants.empty() && (file.script == nullptr || file.script->statics.empty());
}

}  // namespace minphp
