// An engine's modules, and finding a built-in's row in them.
//
// An engine has the modules of its catalog (catalog.h), and the optional ones that its host has added. A name is looked
// up in the catalog, which may say that its module has to be loaded first. The host's modules were not known when the
// catalog was made, so a name that it lacks is then searched for in their rows.
//
// Each function here loads only what it must, and runs no PHP code. A module that will not load is logged once, and
// then counts as absent.
#pragma once

#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "vm/engine/catalog.h"
#include "vm/engine/optional_module.h"
#include "vm/model/tables.h"

namespace minphp {

class Vm;

// By the name of its folder, such as "tls".
const Module* find_module(Vm& vm, std::string_view name);
// The first that is part of the extension, such as "openssl".
const Module* find_extension(Vm& vm, std::string_view extension);
// The standard ones first.
std::vector<const Module*> every_module(Vm& vm);
// Those that are part of the extension. It loads no other.
std::vector<const Module*> modules_of_extension(Vm& vm, std::string_view extension);
// Each extension once, in the order of the modules.
std::vector<std::string_view> extension_names(Vm& vm);
// The same as every_module(), without those that have yet to be loaded.
std::vector<const Module*> modules_in_use(Vm& vm);

// One kind of table, such as &Builtins::classes.
template <typename Row>
using Table = std::span<const Row> Builtins::*;

template <typename Visitor>
constexpr void for_each_table(Visitor visit) {
  visit(&Builtins::functions);
  visit(&Builtins::classes);
  visit(&Builtins::constants);
  visit(&Builtins::settings);
  visit(&Builtins::class_aliases);
  visit(&Builtins::function_aliases);
}

constexpr RowKind kind_of_rows(Table<Builtin> /*table*/) { return RowKind::Function; }
constexpr RowKind kind_of_rows(Table<BuiltinClass> /*table*/) { return RowKind::Class; }
constexpr RowKind kind_of_rows(Table<BuiltinConstant> /*table*/) { return RowKind::Constant; }
constexpr RowKind kind_of_rows(Table<BuiltinSetting> /*table*/) { return RowKind::Setting; }
constexpr RowKind kind_of_rows(Table<BuiltinAlias> table) {
  return table == &Builtins::class_aliases ? RowKind::ClassAlias : RowKind::FunctionAlias;
}

template <typename Row>
constexpr std::string_view name_in(const Row& row) {
  if constexpr (std::is_same_v<Row, Builtin>) {
    return row.name();
  } else {
    return row.name;
  }
}

// Both are null for a name that no module has.
template <typename Row>
struct RowInModule {
  const Row* row = nullptr;
  const Module* module = nullptr;
};

// It exists for each kind of row.
template <typename Row>
RowInModule<Row> locate_builtin(Vm& vm, Table<Row> table, std::string_view name);

// The row with this name in one kind of table, or null.
template <typename Row>
const Row* find_builtin(Vm& vm, Table<Row> table, std::string_view name) {
  return locate_builtin(vm, table, name).row;
}

// The facts of the built-in function with this name, or the defaults. It loads a module only if its row states any.
BuiltinFacts facts_of_builtin(Vm& vm, std::string_view name);

// What the catalog says of a function or an alias that every engine has, whatever its host; or null. It loads nothing.
const CatalogName* find_standard_name(const Vm& vm, RowKind kind, std::string_view name);

}  // namespace minphp
