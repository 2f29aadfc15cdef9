// Compiling a source for an engine, loading it, and the frame that runs it.
#include "vm/loading/scripts.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "vm/engine/catalog.h"
#include "vm/engine/code_store.h"
#include "vm/engine/modules.h"
#include "vm/engine/scoped_functions.h"
#include "vm/engine/vm.h"
#include "vm/loading/linker.h"
#include "vm/loading/local_sources.h"
#include "vm/loading/script_frames.h"
#include "vm/scheduling/loop.h"
#include "vm/semantics/binding.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/exceptions.h"

namespace minphp {
namespace {

class EngineEnvironment final : public CompileEnvironment {
 public:
  explicit EngineEnvironment(Vm& vm) : vm_(vm) {}

  [[nodiscard]] std::optional<KnownBuiltin> find_builtin(std::string_view name) const override {
    const CatalogName* entry = vm_.registry.find_standard_function(name);
    if (entry == nullptr) return std::nullopt;
    return KnownBuiltin{entry->takes_references, entry->is_special ? facts_of_builtin(vm_, name) : BuiltinFacts()};
  }
  [[nodiscard]] FoldedConstant find_folded_constant(std::string_view name) const override {
    const CatalogName* entry = find_standard_name(vm_, RowKind::Constant, name);
    const BuiltinConstant* row =
        entry != nullptr && entry->is_special ? minphp::find_builtin(vm_, &Builtins::constants, name) : nullptr;
    if (row == nullptr) return {};
    assert((row->type == Type::Int || row->type == Type::String) && "only ints and strings are folded");
    return row->type == Type::Int ? FoldedConstant(row->integer) : FoldedConstant(row->text);
  }
  [[nodiscard]] bool native_stack_is_low() override { return vm_.stack_guard.is_low(); }
  [[nodiscard]] bool must_stop(std::size_t bytes) override {
    return vm_.limits.must_stop() || !vm_.heap.admit_scratch(bytes);
  }

 private:
  Vm& vm_;
};

void report(Vm& vm, const CompiledFile& file, const SourceMessage& message) {
  using Kind = SourceMessage::Kind;
  if (message.kind == Kind::ParseError || message.kind == Kind::CompileError) {
    Class& klass = vm.registry.builtin_class(message.kind == Kind::ParseError ? "ParseError" : "CompileError");
    ObjectRef error = make_throwable(vm, klass, message.text);
    slot_of(*error, ThrowableSlot::File) = file.path;
    slot_of(*error, ThrowableSlot::Line) = message.line;
    error->slot(static_cast<std::size_t>(ThrowableSlot::Line)).set_extra(message.column << column_shift);
    vm.throw_object(std::move(error));
    return;
  }
  const int level = message.kind == Kind::Deprecated       ? level::deprecated
                    : message.kind == Kind::Warning        ? level::warning
                    : message.kind == Kind::CompileWarning ? level::compile_warning
                                                           : level::compile_error;
  vm.raise_at(level, message.text, {file.path, message.line, message.column});
}

Function& script_function(Vm& vm, const FunctionCode& code, Class* scope) {
  Function& function = function_in_scope(vm, code, scope);
  if (!function.is_prepared()) prepare(vm, function);
  for (Value& variable : function.statics) variable = {};
  return function;
}

// After a checkpoint a file's classes are provisional, so the same file serves once in each call.
bool is_used_up(const Vm& vm, const CodeUnit& unit, Declarations declarations) {
  return vm.registry.journal() != nullptr && declarations == Declarations::Renewed && unit.is_kept() &&
         !unit.file->classes.empty();
}

// A phar that is compressed as a whole, or is a tar or a zip, does not begin with its script. Its wrapper finds that.
bool is_packed_archive(std::string_view path, std::string_view source) {
  constexpr std::size_t tar_mark_offset = 257;
  if (path.find(".phar") == std::string_view::npos || path.starts_with("phar://")) return false;
  return source.starts_with("\x1f\x8b\x08") || source.starts_with("PK\x03\x04") ||
         source.substr(std::min(tar_mark_offset, source.size())).starts_with(std::string_view("ustar\0", 6));
}

}  // namespace

std::shared_ptr<CompiledFile> compile_for(Vm& vm, std::string_view source, CompileOptions options) {
  if (options.kind == SourceKind::File && is_packed_archive(options.path, source)) {
    source = "<?php return require 'phar://' . __FILE__;";
  }
  EngineEnvironment environment(vm);
  options.keeps_asserts = vm.settings.assertions >= 0;
  options.has_short_tags = vm.settings.short_open_tag;
  options.counts_steps = vm.limits.steps.is_counted;
  options.detects_races = vm.states.find<DetectsRaces>() != nullptr;
  std::shared_ptr<CompiledFile> file = compile(source, options, environment);
  // If the compiler was stopped, the limit's fatal error takes the place of the file's message.
  if (file->script == nullptr) vm.limits.check();
  constexpr std::size_t bytes_per_step = 16;
  vm.limits.spend(source.size() / bytes_per_step);
  return file;
}

LoadedFile compile_once(Vm& vm, std::string_view source, CompileOptions options, Declarations declarations) {
  // Longer than an address, which is the other kind of key.
  std::string key =
      concat(options.path, std::string_view("\0source:", 8), options.kind == SourceKind::File ? "1" : "0", source);
  return compile_under_key(vm, std::move(key), source, options, declarations);
}

std::optional<LoadedFile> find_compiled(Vm& vm, std::string_view key, Declarations declarations) {
  const CodeUnit* const known = vm.registry.code().find(key);
  return known != nullptr && !is_used_up(vm, *known, declarations) ? std::optional(LoadedFile(*known->file))
                                                                   : std::nullopt;
}

LoadedFile compile_under_key(Vm& vm, std::string key, std::string_view source, CompileOptions options,
                             Declarations declarations) {
  CodeStore& store = vm.registry.code();
  const bool is_provisional = vm.registry.journal() != nullptr;
  const CodeUnit* const known = store.find(key);
  if (known != nullptr && !is_used_up(vm, *known, declarations)) return LoadedFile(*known->file);
  const bool is_key_taken = known != nullptr;
  options.engine_heap = &vm.heap;
  options.unit_number = store.new_number();
  const std::size_t before = vm.heap.used();
  std::shared_ptr<CompiledFile> compiled = compile_for(vm, source, options);
  // A collection may have come between.
  const LoadedFile loaded = store.take(std::move(compiled), vm.heap.used() - std::min(before, vm.heap.used()));
  const CompiledFile& file = loaded;
  // A source that was too deep for the stack may fit the next time.
  const bool is_reusable =
      file.unit != nullptr && file.script != nullptr && !vm.failed() && !is_key_taken &&
      (declarations == Declarations::Kept || is_provisional || (file.classes.empty() && file.hoisted.empty()));
  if (is_reusable) store.remember(*file.unit, std::move(key));
  return loaded;
}

void report_messages(Vm& vm, const CompiledFile& file) {
  for (const SourceMessage& message : file.messages) report(vm, file, message);
}

bool load_file(Vm& vm, const CompiledFile& file) {
  // An error handler that hears of a deprecation in the file may need the very class that the file declares.
  const bool declares_first = file.script != nullptr && vm.diagnostics.error_handlers().has_handler() &&
                              !file.path.view().ends_with("eval()'d code");
  if (!declares_first) report_messages(vm, file);
  for (const CompiledFile::Hoisted& hoisted : file.hoisted) {
    if (vm.failed()) break;
    if (hoisted.function != nullptr) {
      vm.registry.declare_function(*hoisted.function);
    } else {
      hoist_class(vm, *hoisted.klass);
    }
  }
  if (declares_first && !vm.failed()) report_messages(vm, file);
  return !vm.failed();
}

Frame* enter_script(Vm& vm, const CompiledFile& file, Frame* caller, std::string_view included_by) {
  if (!load_file(vm, file)) return nullptr;
  Function& function = script_function(vm, *file.script, caller != nullptr ? caller->scope() : nullptr);
  SymbolTable& symbols = caller != nullptr ? symbols_of(vm, *caller) : vm.globals;
  auto* frame = static_cast<Frame*>(std::memset(vm.heap.allocate(function.frame_bytes), 0, function.frame_bytes));
  frame->begin(function, vm.frame, 0, Frame::IsScript);
  frame->pc = function.entry;
  if (caller != nullptr) frame->self = caller->self;
  FrameExtras& extras = frame->ensure_extras();
  extras.symbols = &symbols;
  extras.code = CodeHold(function.unit);
  if (!included_by.empty()) extras.included_by = vm.registry.intern(included_by);

  // The first script to name a global holds its cell, and so reaches it as fast as a local.
  symbols.free_unset_cells_if_due();
  const bool may_hold_globals = &symbols == &vm.globals && vm.registry.journal() == nullptr &&
                                (file.unit == nullptr || symbols.may_adopt_frames());
  for (std::uint32_t i = 0; i < function.local_count; ++i) {
    const String& name = function.code->locals[i];
    if (may_hold_globals && symbols.find(name) == nullptr) {
      symbols.adopt(name, frame->slots()[i]);
      frame->argument_count = 1;
    } else {
      frame->slots()[i].initialize(Value::pointing(tag::alias, &symbols.find_or_add_quietly(name)));
    }
  }
  if (frame->argument_count != 0) symbols.adopt_block(frame, function.frame_bytes);
  return vm.frame = frame;
}

Value run_file(Vm& vm, const CompiledFile& file) {
  return vm.failed() || enter_script(vm, file, nullptr, {}) == nullptr ? Value() : run_entered(vm);
}

Value include(Vm& vm, IncludeKind kind, const Value& path_or_code, Frame* caller) {
  Value result;
  return enter_included(vm, kind, path_or_code, caller, result) != nullptr ? run_entered(vm) : result;
}

void run_automatic_file(Vm& vm, std::string_view setting) {
  const std::string_view path = vm.settings.from_host(setting).value_or("");
  if (!path.empty() && !vm.failed()) include(vm, IncludeKind::Require, String(vm.heap, path), nullptr);
}

}  // namespace minphp
