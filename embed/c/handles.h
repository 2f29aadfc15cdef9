// The tables of the handles that belong to no engine, and the errors for a handle of any kind.
#pragma once

#include <mutex>
#include <string_view>

#include "embed/c/errors.h"
#include "embed/c/handle_table.h"

namespace minphp::api::c {

// `kind` is such as "engine".
[[noreturn, gnu::cold]] void refuse_handle(std::string_view kind, std::uint64_t handle);
[[noreturn, gnu::cold]] void refuse_more_handles(std::uint32_t capacity);

template <typename Item>
typename HandleTable<Item>::Entry& entry_of(const HandleTable<Item>& table, std::uint64_t handle,
                                            std::string_view kind) {
  auto* entry = table.find(handle);
  if (entry == nullptr) refuse_handle(kind, handle);
  return *entry;
}

template <typename Item>
typename HandleTable<Item>::Entry& new_entry(HandleTable<Item>& table) {
  auto* entry = table.add();
  if (entry == nullptr) refuse_more_handles(table.capacity);
  return *entry;
}

template <typename Item>
std::uint64_t handle_of(const Item& entry) {
  return entry.handle.load(std::memory_order_relaxed);
}

// A table for the whole process. It is never destroyed, since a host may use it in its own clean-up at exit.
template <typename Item>
union SharedTable {
  constexpr SharedTable() : table() {}
  ~SharedTable() {}

  HandleTable<Item> table;
};

// For any change to a SharedTable, and any use of an item that another thread may remove. No callback runs under it.
[[nodiscard]] std::unique_lock<std::mutex> lock_shared_tables();

}  // namespace minphp::api::c
