#include "stdlib/php/phar/archive.h"

#include <algorithm>
#include <ctime>

#include "stdlib/io/local_files.h"
#include "stdlib/php/zlib/codec.h"

namespace minphp::phar {
namespace {

using zlib::crc_after;

// Passes on what the codec makes of `input`, a little at a time.
bool pump(Vm& vm, zlib::Codec& codec, std::string_view input, int flush, const Consumer& consume) {
  constexpr std::size_t piece_size = 256 << 10;
  StringBuilder output(vm.heap);
  for (;; output.truncate(0)) {
    const int status = codec.run(input, output, flush, piece_size);
    if ((status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END) || !consume(output.view())) return false;
    if (status == Z_STREAM_END || output.size() < piece_size) return true;
  }
}

}  // namespace

std::string normalised(std::string_view name) {
  std::string clean;
  while (!name.empty()) {
    const std::string_view part = name.substr(0, name.find('/'));
    name.remove_prefix(std::min(part.size() + 1, name.size()));
    if (part == "..") {
      const std::size_t slash = clean.rfind('/');
      clean.resize(slash == std::string::npos ? 0 : slash);
    } else if (!part.empty() && part != ".") {
      clean.append(clean.empty() ? "" : "/").append(part);
    }
  }
  return clean;
}

std::string_view fault_of_name(std::string_view name) {
  const std::string padded = concat("/", name.substr(name.starts_with('/') ? 1 : 0), "/");
  if (padded.find("/../") != std::string::npos) return "upper directory reference";
  if (normalised(name).empty()) return "empty directory";
  if (name.find('\\') != std::string_view::npos) return "back-slash";
  if (name.find('*') != std::string_view::npos) return "star";
  return std::ranges::any_of(name, [](char byte) { return static_cast<unsigned char>(byte) < ' '; })
             ? "illegal character"
             : "";
}

EntryRef Archive::find(std::string_view name) const {
  const auto found = entries.find(name);
  return found != entries.end() ? found->second : nullptr;
}

bool Archive::has_folder(std::string_view name) const {
  const std::string prefix = concat(name, "/");
  const auto first = entries.lower_bound(prefix);
  // The folder's own entry sorts before that, and so does any file of the name.
  const bool may_have_entry = first != entries.begin() && std::prev(first)->first.starts_with(name);
  if (const EntryRef entry = may_have_entry ? find(name) : nullptr) return entry->is_folder;
  const auto mount = mounts.lower_bound(prefix);
  return name.empty() || (first != entries.end() && first->first.starts_with(prefix)) ||
         (mount != mounts.end() && mount->first.starts_with(prefix));
}

std::vector<std::string> Archive::list(std::string_view folder) const {
  const std::string prefix = folder.empty() ? "" : concat(folder, "/");
  std::vector<std::string> names;
  const auto gather = [&](const auto& map) {
    for (auto at = map.lower_bound(prefix); at != map.end() && at->first.starts_with(prefix);) {
      const std::size_t end = at->first.find('/', prefix.size());
      names.push_back(at->first.substr(prefix.size(), end - prefix.size()));
      // "0" follows the slash, so this passes over all that is in that folder.
      at = end == std::string::npos ? std::next(at) : map.lower_bound(at->first.substr(0, end) + "0");
    }
  };
  gather(entries);
  gather(mounts);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

std::vector<EntryRef> Archive::all_entries() const {
  std::vector<EntryRef> all;
  all.reserve(entries.size());
  for (const auto& [name, entry] : entries) all.push_back(entry);
  return all;
}

bool Archive::add(Vm& vm, const EntryRef& entry) {
  constexpr std::size_t overhead = 300;
  const std::size_t bytes = overhead + (2 * entry->name.size());
  if (!vm.tick() || !vm.heap.admit(bytes)) return false;
  entry->charge = TextCharge(vm.heap, bytes);
  if (!entry->name.empty()) entries[entry->name] = entry;
  return true;
}

EntryRef Archive::new_entry(Vm& vm, std::string name, bool is_folder) {
  auto entry = std::make_shared<Entry>();
  entry->name = std::move(name);
  entry->is_folder = is_folder;
  entry->permissions = is_folder ? 0777 : 0666 & ~current_umask(vm);
  entry->modified = std::time(nullptr);
  entry->is_checked = true;
  return entry;
}

EntryRef Archive::copy_of(const Entry& original, std::string name) {
  return std::make_shared<Entry>(Entry{std::move(name),
                                       original.stored,
                                       original.size,
                                       original.modified,
                                       original.crc,
                                       original.permissions,
                                       original.compression,
                                       original.metadata,
                                       original.is_folder,
                                       original.has_crc,
                                       original.is_checked,
                                       {}});
}

bool Archive::read(Vm& vm, Entry& entry, const Consumer& consume, std::string& problem) const {
  if (entry.compression != compression::none && entry.compression != compression::gzip) {
    problem = concat("phar error: unable to read phar \"", path, "\" (cannot create bzip2.decompress filter while ",
                     "decompressing file \"", entry.name, "\")");
    return false;
  }
  const bool checks = !entry.is_checked;
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  bool has_stopped = false;
  const Consumer count = [&](std::string_view piece) {
    if (checks) crc = crc_after(crc, piece);
    if ((size += piece.size()) > entry.size) return false;
    has_stopped = !consume(piece);
    return !has_stopped;
  };
  zlib::Codec codec(vm);
  const Consumer inflate = [&](std::string_view piece) { return pump(vm, codec, piece, Z_NO_FLUSH, count); };
  const bool is_deflated = entry.compression == compression::gzip;
  if (is_deflated && !codec.start_inflating(zlib::encoding::raw)) return false;
  const bool is_whole = entry.stored.for_each_piece(vm, is_deflated ? inflate : count) && size == entry.size;
  if (has_stopped || vm.failed()) return false;
  if (!is_whole || (checks && entry.has_crc && crc != entry.crc)) {
    problem = concat("phar error: internal corruption of phar \"", path, "\" (", is_whole ? "crc32" : "actual filesize",
                     " mismatch on file \"", entry.name, "\")");
    return false;
  }
  if (checks) entry.crc = crc;
  entry.is_checked = entry.has_crc = true;
  return true;
}

String Archive::contents(Vm& vm, Entry& entry, std::string& problem) const {
  StringBuilder bytes(vm.heap);
  const auto keep = [&](std::string_view piece) { return !(bytes << piece).failed(); };
  return read(vm, entry, keep, problem) ? bytes.finish() : String();
}

bool Archive::fill(Vm& vm, Entry& entry, const std::function<bool(const Consumer&)>& produce) {
  // It is taken away meanwhile, since `produce` may run PHP code that fills another entry.
  const std::shared_ptr<Store> store = additions ? std::move(additions) : std::make_shared<Store>();
  const std::uint64_t start = store->size();
  std::uint64_t size = 0;
  std::uint32_t crc = 0;
  zlib::Codec codec(vm);
  const bool deflates = entry.compression == compression::gzip && codec.start_deflating({.memory = 8});
  const Consumer keep = [&](std::string_view piece) { return store->append(vm, piece); };
  const bool is_filled = produce([&](std::string_view piece) {
                           size += piece.size();
                           crc = crc_after(crc, piece);
                           return deflates ? pump(vm, codec, piece, Z_NO_FLUSH, keep) : keep(piece);
                         }) &&
                         (!deflates || pump(vm, codec, {}, Z_FINISH, keep));
  additions = store;
  if (!is_filled || vm.failed()) return false;
  entry.stored = {store, start, store->size() - start};
  entry.size = size;
  entry.crc = crc;
  entry.compression = deflates ? compression::gzip : compression::none;
  entry.is_checked = entry.has_crc = true;
  return true;
}

bool Archive::set_compression(Vm& vm, Entry& entry, std::uint32_t wanted, std::string& problem) {
  if (entry.is_folder || entry.compression == wanted) return true;
  const EntryRef old = copy_of(entry, entry.name);
  entry.compression = wanted;
  if (fill(vm, entry, [&](const Consumer& consume) { return read(vm, *old, consume, problem); })) return true;
  entry.compression = old->compression;
  return false;
}

}  // namespace minphp::phar
