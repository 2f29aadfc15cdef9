// What a checkpoint does to the registry's tables; see journal.h. All that has been added since lies at their ends.
#include <algorithm>

#include "vm/engine/journal.h"
#include "vm/engine/vm.h"
#include "vm/model/type_sources.h"

namespace minphp {
namespace {

// Built-ins that have come into use meanwhile stay, and so does what the host has defined or reloaded.
template <typename Table, typename Undeclare>
void undo_table(Table& table, std::size_t& lasting, Undeclare undeclare) {
  std::vector<typename Table::Entry> staying;
  for (std::size_t position = lasting; position < table.size(); ++position) {
    const auto& entry = table[position];
    if (entry.value != nullptr && !undeclare(entry.name, *entry.value)) staying.push_back(entry);
  }
  table.truncate(lasting);
  for (const auto& [name, value] : staying) table.set(name, value);
  lasting = table.size();
}

template <typename Table>
void commit_table(Table& table, std::size_t& lasting) {
  // A name that has been removed keeps its place, where a provisional one would not be found again.
  if (std::ranges::any_of(table, [](const auto& entry) { return entry.value == nullptr; })) {
    for (const auto& [name, value] : std::exchange(table, {})) {
      if (value != nullptr) table.set(name, value);
    }
  }
  for (const auto& entry : table) entry.value->tenure = Tenure::Lasting;
  lasting = table.size();
}

void reset_static_properties(Heap& heap, const Class& klass) {
  for (const auto& property : klass.own_properties) {
    if (property->is(modifier::is_static))
      overwrite_slot(heap, property.get(), property->static_value, literal_default(*property));
  }
}

}  // namespace

Journal& Registry::begin_journal() {
  if (!own_journal_) own_journal_ = std::make_unique<Journal>(vm_);
  return *(journal_ = own_journal_.get());
}

void Registry::commit_names() {
  commit_table(functions_, lasting_.functions);
  commit_table(classes_, lasting_.classes);
  commit_table(constants_, lasting_.constants);
  lasting_.included_files = included_files.size();
  lasting_.short_name_uses = short_name_uses_.size();
}

void Registry::undo_names() {
  undo_table(functions_, lasting_.functions, [](std::string_view /*name*/, Function& function) {
    if (function.tenure != Tenure::Lasting) function.tenure = Tenure::Dormant;
    return function.tenure != Tenure::Lasting;
  });
  undo_table(classes_, lasting_.classes, [this](std::string_view name, Class& klass) {
    if (klass.tenure == Tenure::Lasting) return journal_->is_alias(name);
    klass.tenure = Tenure::Dormant;
    reset_static_properties(vm_.heap, klass);
    return true;
  });
  undo_table(constants_, lasting_.constants, [](std::string_view /*name*/, Constant& constant) {
    if (constant.tenure != Tenure::Lasting) constant = {.tenure = Tenure::Dormant};
    return constant.tenure != Tenure::Lasting;
  });
  included_files.truncate(lasting_.included_files);
  short_name_uses_.truncate(lasting_.short_name_uses);
  ++class_changes_;
  clear_method_cache();
}

}  // namespace minphp
