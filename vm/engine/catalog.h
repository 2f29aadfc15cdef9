// The catalog
//
// A module describes its built-ins in constant tables (vm/model/tables.h), so making an engine registers nothing. To
// find a name among those thousands of rows, the build runs tools/index_modules over the tables, and compiles what it
// prints: a hash table that says, for each name, which row of which part of which module has it. That table and the
// list of modules are the catalog. It is constant too, and all engines share it.
//
// The catalog holds the text of each name and refers to rows by number, so it can answer for a module that is not in
// memory. That is how the minphp program knows when to load one. The program has a catalog of its own for this: the
// one in libminphp lists the standard modules, which are all linked in, while the program's lists the optional ones
// too, and has only the modules that are always present linked in.
//
// modules.h finds rows for an engine, in the catalog and in the modules that its host has added.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace minphp {

struct Module;

// One for each table of a Builtins.
enum class RowKind : std::uint8_t { Function, Class, Constant, Setting, ClassAlias, FunctionAlias };

constexpr bool minds_case(RowKind kind) { return kind == RowKind::Constant || kind == RowKind::Setting; }

struct CatalogName {
  std::uint32_t hash;        // by name_hash()
  std::uint32_t text_start;  // in Catalog::text
  std::uint8_t text_size;
  RowKind kind;
  std::uint8_t module;  // in Catalog::modules
  std::uint8_t part;    // in that module's parts
  std::uint16_t row;    // in that part's table of this kind
  // Copied from a function's row, so that compiling a call does not load its module.
  bool takes_references;
  // Whether the row has more to tell the compiler: it is a function's that states facts, or a folded constant's.
  bool is_special;
};

struct CatalogModule {
  std::string_view name;  // its folder's
  std::string_view extension;
  const Module* linked;  // null if it has to be loaded
  bool is_optional;
  std::span<const std::uint8_t> needs;  // the modules to load before it
};

struct Catalog {
  // Null if no module of the catalog has the name.
  [[nodiscard]] const CatalogName* find(RowKind kind, std::string_view name) const;

  // A name's bucket is the low bits of its hash.
  static constexpr std::uint32_t bucket_count = 2048;

  std::span<const CatalogModule> modules;        // the standard ones first
  std::span<const CatalogName> names;            // bucket by bucket
  std::span<const std::uint16_t> bucket_starts;  // in `names`, and then the end of the last bucket
  std::string_view text;
  // Loads a module that is not linked in, or says why it cannot. Any thread may call it, any number of times.
  const Module* (*load)(std::string_view name, std::string& problem);
};

}  // namespace minphp
