// PHP's own format: a script that ends in __HALT_COMPILER(), a manifest, the entries' bytes, and a signature.
#include <algorithm>

#include "stdlib/php/phar/formats.h"

namespace minphp::phar {
namespace {

constexpr std::uint32_t has_signature = 0x10000;
constexpr std::string_view end_mark = "GBMB";
constexpr std::uint32_t largest_manifest = 100 << 20;

// Where the manifest starts, or nothing.
std::optional<std::uint64_t> end_of_stub(Vm& vm, const Store& store) {
  constexpr std::uint64_t step = 8192;
  constexpr std::uint64_t overlap = 32;  // for the mark, and what may follow it
  for (std::uint64_t start = 0; start < store.size() && vm.tick(10); start += step) {
    const String piece = store.read(vm, start, std::min(step + overlap, store.size() - start));
    const std::size_t found = piece ? lowercase(piece).find(lowercase(halt_mark)) : std::string_view::npos;
    if (found >= step) continue;
    std::string_view rest = piece.view().substr(found + halt_mark.size());
    if (rest.starts_with(" ?>") || rest.starts_with("\n?>")) {
      rest.remove_prefix(3);
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.starts_with('\n') ? 1 : 0);
    }
    return start + piece.size() - rest.size();
  }
  return std::nullopt;
}

bool read_signature(Call& call, Archive& archive, const StoreRef& store, std::string& problem) {
  constexpr std::uint64_t trailer_size = 12;
  const String trailer = store->read(call.vm(), store->size() - trailer_size, trailer_size);
  Fields fields(trailer ? trailer.view() : "");
  const std::uint32_t stated_size = fields.number();
  const std::uint32_t number = fields.number();
  const SignatureKind* kind = signature_kind(number);
  const bool uses_key = kind == nullptr || kind->digest == nullptr;
  const std::uint64_t size = kind == nullptr ? 0 : uses_key ? stated_size : digest_size(*kind);
  const std::uint64_t start = store->size() - size - (uses_key ? trailer_size : trailer_size - 4);
  const String signature = fields.text(4) == end_mark ? store->read(call.vm(), start, size) : String();
  if (signature) return check_signature(call, archive, number, signature, {{store, 0, start}}, problem);
  problem = concat("phar \"", archive.path, "\" has a broken signature");
  return false;
}

String text_or_null(Vm& vm, std::string_view text) { return text.empty() ? String() : String(vm.heap, text); }

std::string counted(std::string_view text) { return concat(little_endian(text.size()), text); }

}  // namespace

bool read_phar(Call& call, Archive& archive, const StoreRef& store, std::string& problem) {
  constexpr std::size_t least_entry = 25;
  Vm& vm = call.vm();
  const auto corrupt = [&](std::string_view how) {
    problem = concat("internal corruption of phar \"", archive.path, "\" (", how, ")");
    return false;
  };
  const std::optional<std::uint64_t> start = end_of_stub(vm, *store);
  if (!start) return corrupt(store->size() < halt_mark.size() ? "truncated entry" : "__HALT_COMPILER(); not found");
  const String length = store->read(vm, *start, 4);
  if (!length) return corrupt("truncated manifest at manifest length");
  const std::uint32_t manifest_size = Fields(length).number();
  if (manifest_size > largest_manifest) {
    problem = concat("manifest cannot be larger than 100 MB in phar \"", archive.path, "\"");
    return false;
  }
  const String manifest = store->read(vm, *start + 4, manifest_size);
  Fields fields(manifest ? manifest.view() : "");
  const std::uint32_t count = fields.number();
  const std::uint32_t major_and_minor = fields.number(1);
  archive.version = concat(major_and_minor >> 4, ".", major_and_minor & 15, ".", fields.number(1) >> 4);
  const std::uint32_t flags = fields.number();
  archive.alias = fields.counted_text();
  archive.is_alias_stored = !archive.alias.empty();
  archive.metadata = text_or_null(vm, fields.counted_text());
  if (!fields.is_whole()) return corrupt("truncated manifest header");
  if (major_and_minor >> 4 != 1) {
    problem = concat("phar \"", archive.path, "\" is API version ", archive.version, ", and cannot be processed");
    return false;
  }
  if ((flags & has_signature) != 0 && !read_signature(call, archive, store, problem)) return false;
  if (count > fields.left() / least_entry) return corrupt("too many manifest entries for size of manifest");

  std::uint64_t offset = *start + 4 + manifest_size;
  for (std::uint32_t number = 0; number < count; ++number) {
    const auto entry = std::make_shared<Entry>();
    const std::string_view name = fields.counted_text();
    entry->name = normalised(name);
    entry->is_folder = name.ends_with('/');
    entry->size = fields.number();
    entry->modified = fields.number();
    entry->stored = {store, offset, fields.number()};
    entry->crc = fields.number();
    const std::uint32_t entry_flags = fields.number();
    entry->permissions = entry_flags & 0777;
    entry->compression = entry_flags & compression::any;
    entry->metadata = text_or_null(vm, fields.counted_text());
    offset += entry->stored.size;
    if (!fields.is_whole()) return corrupt("truncated manifest entry");
    if (name.empty()) return corrupt("zero-length filename encountered");
    if (entry->compression == compression::none && entry->stored.size != entry->size) {
      return corrupt("compressed and uncompressed size does not match for uncompressed entry");
    }
    if (!archive.add(vm, entry)) return false;
  }
  archive.stub = store->read(vm, 0, *start);
  return true;
}

void write_phar(Archive& archive, Output& output) {
  Vm& vm = output.vm;
  const std::vector<EntryRef> entries = archive.all_entries();
  StringBuilder listing(vm.heap);
  std::uint32_t flags = has_signature;
  for (const EntryRef& entry : entries) {
    // One that comes from a tar has no checksum until it has been read.
    if (!entry->has_crc && !archive.read(vm, *entry, [](std::string_view) { return true; }, output.problem)) return;
    if (entry->size > UINT32_MAX) output.problem = concat("file \"", entry->name, "\" is too large for a phar");
    flags |= entry->compression;
    listing << counted(concat(entry->name, entry->is_folder ? "/" : "")) << little_endian(entry->size)
            << little_endian(static_cast<std::uint64_t>(entry->modified)) << little_endian(entry->stored.size)
            << little_endian(entry->crc) << little_endian(entry->permissions | entry->compression)
            << counted(entry->metadata ? entry->metadata.view() : "");
  }
  const bool has_folders = std::ranges::any_of(entries, &Entry::is_folder);
  const std::string header = concat(little_endian(entries.size()), little_endian(has_folders ? 0x1011 : 0x0011, 2),
                                    little_endian(flags), counted(archive.is_alias_stored ? archive.alias : ""),
                                    counted(archive.metadata ? archive.metadata.view() : ""));
  output.write(archive.stub ? archive.stub : default_stub(vm));
  output.write(concat(little_endian(header.size() + listing.size()), header));
  output.write(listing.view());
  for (const EntryRef& entry : entries) output.write_entry(entry);
  const std::uint32_t kind = archive.signature_kind;
  const std::string signature = output.sign();
  output.write(concat(signature, signature_kind(kind)->digest == nullptr ? little_endian(signature.size()) : "",
                      little_endian(kind), end_mark));
}

}  // namespace minphp::phar
