#include "vm/engine/catalog.h"

#include "base/text.h"

namespace minphp {

const CatalogName* Catalog::find(RowKind kind, std::string_view name) const {
  const std::uint32_t hash = name_hash(name);
  const std::uint32_t bucket = hash % bucket_count;
  for (std::size_t index = bucket_starts[bucket]; index < bucket_starts[bucket + 1]; ++index) {
    const CatalogName& entry = names[index];
    if (entry.hash != hash || entry.kind != kind) continue;
    const std::string_view own(text.data() + entry.text_start, entry.text_size);
    if (minds_case(kind) ? own == name : equals_ignoring_case(own, name)) return &entry;
  }
  return nullptr;
}

}  // namespace minphp
