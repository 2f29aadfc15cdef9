// PharFileInfo
#include "stdlib/php/phar/objects.h"

namespace minphp::phar {
namespace {

// It finds its entry anew each time, since a write replaces that.
struct EntryObject final : spl::FileInfo {
  void save_from(Vm& /*vm*/, Object& original) { *this = original.state<EntryObject>(); }

  ArchiveRef archive;
  EntryRef last_seen;
};

struct Member {
  [[nodiscard]] bool is_implied() const { return archive->find(entry->name) != entry; }

  ArchiveRef archive;
  EntryRef entry;
};

Result<void> construct_entry(Call& call, std::string_view url) {
  auto& self = call.state<EntryObject>();
  if (!path_argument(call, 1, url)) return Failed{};
  if (self.archive) return refuse(call, bad_call, "Cannot call constructor twice");
  std::string problem;
  const std::optional<Place> place = find_place(call, url, Creation::Never, problem);
  if (!place) {
    return refuse(call, "RuntimeException", "'", url,
                  "' is not a valid phar archive URL (must have at least phar://filename.phar)");
  }
  EntryRef entry = place->archive->find(place->name);
  const bool is_folder = place->archive->has_folder(place->name);
  if (!entry && !is_folder && !mounted_path(*place->archive, place->name)) {
    return refuse(call, "RuntimeException", "Cannot access phar file entry '/", place->name, "' in archive '",
                  place->given, "'");
  }
  self.archive = place->archive;
  self.last_seen = entry ? std::move(entry) : Archive::new_entry(call.vm(), place->name, is_folder);
  self.name_file(call.heap(), url);
  return {};
}

// Makes a method of a function that takes the Member after the Call.
template <auto function, typename = decltype(function)>
struct WithMember;
template <auto function, typename Returned, typename... Parameters>
struct WithMember<function, Returned (*)(Call&, const Member&, Parameters...)> {
  static Value run(Call& call, Parameters... parameters) {
    auto& self = call.state<EntryObject>();
    if (!self.archive) {
      refuse(call, bad_call, "Cannot call method on an uninitialized PharFileInfo object");
      return {};
    }
    if (EntryRef current = self.archive->find(self.last_seen->name)) self.last_seen = std::move(current);
    return binding::to_value(function(call, Member{self.archive, self.last_seen}, parameters...));
  }
};
template <auto function>
consteval Builtin entry_method(std::string_view signature) {
  return builtin<&WithMember<function>::run>(signature);
}

Result<void> change_mode(Call& call, const Member& self, std::int64_t permissions) {
  if (self.is_implied()) {
    return refuse(call, bad_call, "Phar entry \"", self.entry->name,
                  "\" is a temporary directory (not an actual entry in the archive), cannot chmod");
  }
  if (!may_change(call.vm(), *self.archive)) {
    return refuse(call, phar_exception, "Cannot modify permissions for file \"", self.entry->name, "\" in phar \"",
                  self.archive->path, "\", write operations are prohibited");
  }
  self.entry->permissions = static_cast<std::uint32_t>(permissions) & 0777;
  save(call, *self.archive);
  return {};
}

Result<bool> set_compression(Call& call, const Member& self, std::uint32_t kind) {
  if (self.entry->is_folder) return refuse(call, bad_call, "Phar entry is a directory, cannot set compression");
  if (self.entry->compression == kind) return true;
  if (!may_change(call.vm(), *self.archive)) {
    return refuse(call, bad_call, "Phar is readonly, cannot ",
                  kind == compression::none ? "decompress" : "change compression");
  }
  std::string problem;
  if (!self.archive->set_compression(call.vm(), *self.entry, kind, problem)) return refuse(call, bad_call, problem);
  return save(call, *self.archive);
}

constexpr std::string_view unknown_compression = "Unknown compression type specified";

Result<bool> compress(Call& call, const Member& self, std::int64_t kind) {
  if (self.archive->format == Format::Tar) {
    return refuse(call, bad_call, "Cannot compress with Gzip compression, not possible with tar-based phar archives");
  }
  if (kind == compression::bzip2) {
    return refuse(call, bad_call, "Cannot compress with Bzip2 compression, bz2 extension is not enabled");
  }
  if (kind != compression::gzip) return refuse(call, bad_call, unknown_compression);
  return set_compression(call, self, compression::gzip);
}

Result<bool> decompress(Call& call, const Member& self) { return set_compression(call, self, compression::none); }

// `metadata` is null to remove it.
Result<bool> replace_metadata(Call& call, const Member& self, String metadata) {
  if (!may_change(call.vm(), *self.archive)) return refuse(call, bad_call, read_only_message);
  if (self.is_implied()) {
    return refuse(call, bad_call, "Phar entry is a temporary directory (not an actual entry in the archive), cannot ",
                  metadata ? "set" : "delete", " metadata");
  }
  self.entry->metadata = std::move(metadata);
  return save(call, *self.archive);
}

Result<bool> delete_metadata(Call& call, const Member& self) { return replace_metadata(call, self, {}); }

Result<void> set_metadata(Call& call, const Member& self, const Value& value) {
  if (String text = serialized(call, value)) replace_metadata(call, self, std::move(text));
  return {};
}

Value get_metadata(Call& call, const Member& self, const Array& options) {
  return unserialized(call, self.entry->metadata, options);
}

Result<String> get_content(Call& call, const Member& self) {
  const std::string failure =
      concat("phar error: Cannot retrieve contents, \"", self.entry->name, "\" in phar \"", self.archive->path, "\"");
  if (self.entry->is_folder) return refuse(call, bad_call, failure, " is a directory");
  if (const std::optional<std::string> outside = mounted_path(*self.archive, self.entry->name)) {
    const Value bytes = call_function(call.vm(), "file_get_contents", {call.string(*outside)});
    return bytes.is_string() ? bytes.as_string() : String::empty_string();
  }
  std::string problem;
  if (String bytes = self.archive->contents(call.vm(), *self.entry, problem)) return bytes;
  return refuse(call, bad_call, failure, ": ", problem);
}

Result<std::int64_t> get_crc(Call& call, const Member& self) {
  if (self.entry->is_folder) return refuse(call, bad_call, "Phar entry is a directory, does not have a CRC");
  std::string problem;
  if (!self.entry->is_checked &&
      !self.archive->read(call.vm(), *self.entry, [](std::string_view) { return true; }, problem)) {
    return refuse(call, bad_call, "Phar entry was not CRC checked");
  }
  return self.entry->crc;
}

Result<bool> is_compressed(Call& call, const Member& self, std::optional<std::int64_t> kind) {
  if (!kind || *kind == 9021976) return self.entry->compression != compression::none;
  if (*kind != compression::gzip && *kind != compression::bzip2) return refuse(call, bad_call, unknown_compression);
  return self.entry->compression == *kind;
}

Value stored_size(Call& /*call*/, const Member& self) { return self.entry->stored.size; }
// PHP shows here only bits that no format uses.
Value other_flags(Call& /*call*/, const Member& /*self*/) { return 0; }
Value has_metadata(Call& /*call*/, const Member& self) { return static_cast<bool>(self.entry->metadata); }
Value is_checked(Call& /*call*/, const Member& self) { return self.entry->is_checked; }
void destruct(Call& /*call*/) {}

constexpr auto members = builtin_table(
    builtin<construct_entry>("__construct(string $filename)"), builtin<destruct>("__destruct()"),
    entry_method<change_mode>("chmod(int $perms): tentative void"),
    entry_method<compress>("compress(int $compression): tentative true"),
    entry_method<decompress>("decompress(): tentative true"),
    entry_method<delete_metadata>("delMetadata(): tentative true"),
    entry_method<stored_size>("getCompressedSize(): tentative int"), entry_method<get_crc>("getCRC32(): tentative int"),
    entry_method<get_content>("getContent(): tentative string"),
    entry_method<get_metadata>("getMetadata(array $unserializeOptions = []): tentative mixed"),
    entry_method<other_flags>("getPharFlags(): tentative int"),
    entry_method<has_metadata>("hasMetadata(): tentative bool"),
    entry_method<is_compressed>("isCompressed(?int $compression = null): tentative bool"),
    entry_method<is_checked>("isCRCChecked(): tentative bool"),
    entry_method<set_metadata>("setMetadata(mixed $metadata): tentative void"));

constexpr auto classes = builtin_table(builtin_class<EntryObject>("class PharFileInfo extends SplFileInfo", members));

}  // namespace

extern constexpr Builtins file_info_builtins{.classes = classes};

}  // namespace minphp::phar
