// Phar and PharData: their tables, and the methods about an archive as a whole.
#include <algorithm>

#include "stdlib/io/stream.h"
#include "stdlib/php/phar/formats.h"
#include "stdlib/php/phar/objects.h"
#include "stdlib/php/phar/wrapper.h"
#include "stdlib/support/binary_text.h"
#include "vm/sdk/scripts.h"

namespace minphp::phar {

bool save(Call& call, Archive& archive) {
  std::string problem;
  if (save_archive(call, archive, problem)) return true;
  refuse(call, phar_exception, problem);
  return false;
}

Value unserialized(Call& call, const String& metadata, const Array& options) {
  return metadata ? call_function(call.vm(), "unserialize", {metadata, options}) : nullptr;
}

String serialized(Call& call, const Value& value) {
  const Value text = call_function(call.vm(), "serialize", {value});
  return text.is_string() ? text.as_string() : String();
}

namespace {

constexpr std::string_view cannot_write = "Cannot write out phar archive, phar is read-only";

// An iterator's children are made with a URL that leads to a folder inside.
Result<void> open(Call& call, std::string_view path, std::int64_t flags, std::optional<std::string_view> alias,
                  Creation creation, std::int64_t format) {
  Vm& vm = call.vm();
  auto& self = call.state<ArchiveObject>();
  if (!path_argument(call, 1, path)) return Failed{};
  if (self.archive) return refuse(call, bad_call, "Cannot call constructor twice");
  std::string problem;
  const std::optional<Place> place = path.starts_with(scheme)
                                         ? find_place(call, path, creation, problem)
                                         : Place{open_archive(call, path, creation, problem), "", ""};
  if (!place || !place->archive) return refuse(call, unexpected_value, problem);
  Archive& archive = *place->archive;
  if (archive.is_data != (creation == Creation::Data)) {
    return refuse(call, unexpected_value,
                  archive.is_data ? "Phar class can only be used for executable tar and zip archives"
                                  : "PharData class can only be used for non-executable tar and zip archives");
  }
  if (!adopt_alias(vm, archive, archive.is_data ? "" : alias.value_or(""), problem))
    return refuse(call, unexpected_value, problem);
  if (archive.file.st_ino == 0) {
    archive.is_alias_stored = !archive.alias.empty();
    if (format == static_cast<std::int64_t>(Format::Zip)) archive.format = Format::Zip;
  }
  self.archive = place->archive;
  self.info_class = &vm.registry.builtin_class("PharFileInfo");
  self.open(call, archive.url_of(place->name), flags);
  return {};
}

Result<void> construct_phar(Call& call, std::string_view path, std::int64_t flags,
                            std::optional<std::string_view> alias) {
  return open(call, path, flags, alias, Creation::Executable, 0);
}

Result<void> construct_data(Call& call, std::string_view path, std::int64_t flags,
                            std::optional<std::string_view> alias, std::int64_t format) {
  return open(call, path, flags, alias, Creation::Data, format);
}

void destruct(Call& /*call*/) {}

std::size_t count(Call& /*call*/, Archive& archive, std::int64_t /*mode*/) { return archive.entries.size(); }
String get_path(Call& call, Archive& archive) { return call.string(archive.path); }
String get_version(Call& call, Archive& archive) { return call.string(archive.version); }
bool get_modified(Call& /*call*/, Archive& archive) { return archive.is_modified; }
bool is_buffering(Call& /*call*/, Archive& archive) { return archive.is_buffering; }
void start_buffering(Call& /*call*/, Archive& archive) { archive.is_buffering = true; }
bool has_metadata(Call& /*call*/, Archive& archive) { return static_cast<bool>(archive.metadata); }

Result<void> stop_buffering(Call& call, Archive& archive) {
  if (!may_change(call.vm(), archive)) return refuse(call, unexpected_value, cannot_write);
  archive.is_buffering = false;
  save(call, archive);
  return {};
}

Value is_compressed(Call& /*call*/, Archive& archive) {
  return archive.compression != compression::none ? Value(archive.compression) : Value(false);
}

Result<bool> is_file_format(Call& call, Archive& archive, std::int64_t format) {
  if (format < 1 || format > 3) return refuse(call, phar_exception, "Unknown file format specified");
  return archive.format == static_cast<Format>(format);
}

bool is_writable(Call& call, Archive& archive) {
  return may_change(call.vm(), archive) && call.vm().system.resolve(archive.path, FileAccess::Write) &&
         (archive.file.st_ino == 0 || access(archive.path.c_str(), W_OK) == 0);
}

Value get_metadata(Call& call, Archive& archive, const Array& options) {
  return unserialized(call, archive.metadata, options);
}

Result<void> set_metadata(Call& call, Archive& archive, const Value& value) {
  if (!may_change(call.vm(), archive)) return refuse(call, bad_call, read_only_message);
  String text = serialized(call, value);
  if (!text) return Failed{};
  archive.metadata = std::move(text);
  save(call, archive);
  return {};
}

Result<bool> delete_metadata(Call& call, Archive& archive) {
  if (!may_change(call.vm(), archive)) return refuse(call, bad_call, read_only_message);
  return !std::exchange(archive.metadata, {}) || save(call, archive);
}

Value get_signature(Call& call, Archive& archive) {
  if (archive.signature.empty()) return false;
  Array signature = Array::hash(call.heap());
  signature->set_text("hash", call_function(call.vm(), "strtoupper", {encode_hex(call.heap(), archive.signature)}));
  signature->set_text("hash_type", call.string(signature_kind(archive.signature_kind)->name));
  return signature;
}

Result<void> set_signature_kind(Call& call, Archive& archive, std::int64_t number, const String* private_key) {
  if (!may_change(call.vm(), archive))
    return refuse(call, unexpected_value, "Cannot set signature algorithm, phar is read-only");
  const SignatureKind* kind = signature_kind(number);
  if (kind == nullptr) return refuse(call, unexpected_value, "Unknown signature algorithm specified");
  archive.signature_kind = kind->number;
  archive.private_key = private_key != nullptr ? *private_key : String();
  save(call, archive);
  return {};
}

// False, with an exception, unless the archive can be given a stub or an alias.
bool can_have(Call& call, const Archive& archive, std::string_view part, std::string_view if_read_only) {
  if (!may_change(call.vm(), archive)) {
    refuse(call, unexpected_value, if_read_only);
  } else if (archive.is_data) {
    refuse(call, unexpected_value, "A Phar ", part, " cannot be set in a plain ",
           archive.format == Format::Tar ? "tar" : "zip", " archive");
  }
  return !call.failed();
}

Value get_alias(Call& call, Archive& archive) {
  if (archive.is_data) return nullptr;
  return call.string(archive.alias.empty() ? archive.path : archive.alias);
}

Result<bool> set_alias(Call& call, Archive& archive, std::string_view alias) {
  if (!path_argument(call, 1, alias) || !can_have(call, archive, "alias", cannot_write)) return Failed{};
  if (const ArchiveRef rival = rival_for_alias(call.vm(), archive, alias)) {
    return refuse(call, phar_exception, "alias \"", alias, "\" is already used for archive \"", rival->path,
                  "\" and cannot be used for other archives");
  }
  std::string problem;
  const bool was_stored = std::exchange(archive.is_alias_stored, false);
  if (!adopt_alias(call.vm(), archive, alias, problem)) {
    archive.is_alias_stored = was_stored;
    return refuse(call, unexpected_value, problem);
  }
  archive.is_alias_stored = !alias.empty();
  return save(call, archive);
}

String get_stub(Call& call, Archive& archive) {
  if (archive.stub) return archive.stub;
  return archive.is_data ? String::empty_string() : default_stub(call.vm());
}

Result<bool> set_stub(Call& call, Archive& archive, const Value& given, std::optional<std::int64_t> length) {
  if (!can_have(call, archive, "stub", "Cannot change stub, phar is read-only")) return Failed{};
  Stream* stream = as_stream(given);
  if (stream != nullptr) call.vm().deprecated("Calling Phar::setStub(resource $stub, int $length) is deprecated");
  Value text = stream != nullptr
                   ? stream->read_all(call, length.value_or(0) > 0 ? static_cast<std::size_t>(*length) : SIZE_MAX)
                   : given;
  if (!text.is_string() && !coerce_scalar(call.vm(), text, type_mask::string)) {
    return call.type_error(1, "must be of type string, ", value_name(given), " given");
  }
  const std::string_view stub = text.as_string();
  const std::size_t mark = lowercase(stub).find(lowercase(halt_mark));
  if (mark == std::string::npos) {
    return refuse(call, phar_exception, "illegal stub for phar \"", archive.path, "\" (__HALT_COMPILER(); is missing)");
  }
  archive.stub = call.string(concat(stub.substr(0, mark + halt_mark.size()), " ?>\r\n"));
  return save(call, archive);
}

Value create_default_stub(Call& call, std::optional<std::string_view> index,
                          std::optional<std::string_view> web_index) {
  constexpr std::size_t longest = 400;
  const std::size_t size = std::max(index.value_or("").size(), web_index.value_or("").size());
  if (size <= longest) return default_stub(call.vm(), index.value_or("index.php"), web_index.value_or("index.php"));
  refuse(call, phar_exception, "Illegal ", index.value_or("").size() > longest ? "" : "web ",
         "filename passed in for stub creation, was ", size, " characters long, and only 400 or less is allowed");
  return {};
}

Result<bool> set_default_stub(Call& call, Archive& archive, std::optional<std::string_view> index,
                              std::optional<std::string_view> web_index) {
  if (!can_have(call, archive, "stub", "Cannot change stub: phar.readonly=1")) return Failed{};
  const Value stub = create_default_stub(call, index, web_index);
  if (call.failed()) return Failed{};
  archive.stub = stub.as_string();
  return save(call, archive);
}

String api_version(Call& call) { return call.string("1.1.1"); }
bool can_compress(Call& /*call*/, std::int64_t kind) { return kind != compression::bzip2; }
bool can_write(Call& call) { return !is_read_only(call.vm()); }
Array supported_compression(Call& call) { return Array::list(call.heap(), std::array<Value, 1>{call.string("GZ")}); }

Array supported_signatures(Call& call) {
  const bool has_keys = find_builtin(call.vm(), &Builtins::functions, "openssl_sign") != nullptr;
  Array names(call.heap());
  for (const SignatureKind& kind : signature_kinds()) {
    if (kind.digest != nullptr || has_keys) names->append(call.string(kind.name));
  }
  return names;
}

bool is_valid_file_name(Call& call, std::string_view path, bool is_executable) {
  return path_argument(call, 1, path) && has_fitting_extension(path, is_executable);
}

template <typename... Tables>
consteval auto joined(const Tables&... tables) {
  std::array<Builtin, (std::tuple_size_v<Tables> + ...)> all{};
  auto end = all.begin();
  ((end = std::ranges::copy(tables, end).out), ...);
  return all;
}

constexpr auto common_members = builtin_table(
    builtin<destruct>("__destruct()"),
    archive_method<add_empty_folder>("addEmptyDir(string $directory): tentative void"),
    archive_method<add_file>("addFile(string $filename, ?string $localName = null): tentative void"),
    archive_method<add_from_string>("addFromString(string $localName, string $contents): tentative void"),
    archive_method<build_from_directory>(
        R"(buildFromDirectory(string $directory, string $pattern = ""): tentative array)"),
    archive_method<build_from_iterator>(
        "buildFromIterator(Traversable $iterator, ?string $baseDirectory = null): tentative array"),
    archive_method<compress_files>("compressFiles(int $compression): tentative void"),
    archive_method<decompress_files>("decompressFiles(): tentative true"),
    archive_method<convert_to<false>>("convertToExecutable(?int $format = null, ?int $compression = null, ?string "
                                      "$extension = null): tentative ?Phar"),
    archive_method<convert_to<true>>(
        "convertToData(?int $format = null, ?int $compression = null, ?string $extension = null): tentative ?PharData"),
    archive_method<copy_entry>("copy(string $from, string $to): tentative true"),
    archive_method<count>("count(int $mode = COUNT_NORMAL): tentative int"),
    archive_method<delete_entry>("delete(string $localName): tentative true"),
    archive_method<delete_metadata>("delMetadata(): tentative true"),
    archive_method<extract_to>(
        "extractTo(string $directory, array|string|null $files = null, bool $overwrite = false): tentative bool"),
    archive_method<get_alias>("getAlias(): tentative ?string"), archive_method<get_path>("getPath(): tentative string"),
    archive_method<get_metadata>("getMetadata(array $unserializeOptions = []): tentative mixed"),
    archive_method<get_modified>("getModified(): tentative bool"),
    archive_method<get_signature>("getSignature(): tentative array|false"),
    archive_method<get_stub>("getStub(): tentative string"),
    archive_method<get_version>("getVersion(): tentative string"),
    archive_method<has_metadata>("hasMetadata(): tentative bool"),
    archive_method<is_buffering>("isBuffering(): tentative bool"),
    archive_method<is_compressed>("isCompressed(): tentative int|false"),
    archive_method<is_file_format>("isFileFormat(int $format): tentative bool"),
    archive_method<is_writable>("isWritable(): tentative bool"),
    archive_method<offset_exists>("offsetExists($localName): tentative bool"),
    archive_method<offset_get>("offsetGet($localName): tentative SplFileInfo"),
    archive_method<offset_set>("offsetSet($localName, $value): tentative void"),
    archive_method<offset_unset>("offsetUnset($localName): tentative void"),
    archive_method<set_metadata>("setMetadata(mixed $metadata): tentative void"),
    archive_method<set_signature_kind>("setSignatureAlgorithm(int $algo, ?string $privateKey = null): tentative void"),
    archive_method<start_buffering>("startBuffering(): tentative void"),
    archive_method<stop_buffering>("stopBuffering(): tentative void"),
    builtin<api_version>("final static apiVersion(): string"),
    builtin<can_compress>("final static canCompress(int $compression = 0): bool"),
    builtin<can_write>("final static canWrite(): bool"),
    builtin<create_default_stub>(
        "final static createDefaultStub(?string $index = null, ?string $webIndex = null): string"),
    builtin<supported_compression>("final static getSupportedCompression(): array"),
    builtin<supported_signatures>("final static getSupportedSignatures(): array"),
    builtin<intercept_file_functions>("final static interceptFileFuncs(): void"),
    builtin<is_valid_file_name>("final static isValidPharFilename(string $filename, bool $executable = true): bool"),
    builtin<load_phar>("final static loadPhar(string $filename, ?string $alias = null): bool"),
    builtin<map_phar>("final static mapPhar(?string $alias = null, int $offset = 0): bool"),
    builtin<running>("final static running(bool $returnPhar = true): string"),
    builtin<mount>("final static mount(string $pharPath, string $externalPath): void"),
    builtin<mung_server>("final static mungServer(array $variables): void"),
    builtin<unlink_archive>("final static unlinkArchive(string $filename): true"),
    builtin<web_phar>(
        "final static webPhar(?string $alias = null, ?string $index = null, ?string $fileNotFoundScript = null, "
        "array $mimeTypes = [], ?callable $rewrite = null): void"));

constexpr auto phar_members =
    joined(builtin_table(
               member("const int BZ2 = 8192"), member("const int GZ = 4096"), member("const int NONE = 0"),
               member("const int PHAR = 1"), member("const int TAR = 2"), member("const int ZIP = 3"),
               member("const int COMPRESSED = 61440"), member("const int PHP = 0"), member("const int PHPS = 1"),
               member("const int MD5 = 1"), member("const int OPENSSL = 16"), member("const int OPENSSL_SHA256 = 17"),
               member("const int OPENSSL_SHA512 = 18"), member("const int SHA1 = 2"), member("const int SHA256 = 3"),
               member("const int SHA512 = 4"),
               builtin<construct_phar>("__construct(string $filename, int $flags = FilesystemIterator::SKIP_DOTS | "
                                       "FilesystemIterator::UNIX_PATHS, ?string $alias = null)"),
               archive_method<compress_whole>("compress(int $compression, ?string $extension = null): tentative ?Phar"),
               archive_method<decompress_whole>("decompress(?string $extension = null): tentative ?Phar"),
               archive_method<set_alias>("setAlias(string $alias): tentative true"),
               archive_method<set_default_stub>(
                   "setDefaultStub(?string $index = null, ?string $webIndex = null): tentative true"),
               archive_method<set_stub>("setStub($stub, int $length = UNKNOWN): tentative true")),
           common_members);

constexpr auto data_members = joined(
    builtin_table(
        builtin<construct_data>("__construct(string $filename, int $flags = FilesystemIterator::SKIP_DOTS | "
                                "FilesystemIterator::UNIX_PATHS, ?string $alias = null, int $format = 0)"),
        archive_method<compress_whole>("compress(int $compression, ?string $extension = null): tentative ?PharData"),
        archive_method<decompress_whole>("decompress(?string $extension = null): tentative ?PharData"),
        archive_method<set_alias>("setAlias(string $alias): tentative bool"),
        archive_method<set_default_stub>(
            "setDefaultStub(?string $index = null, ?string $webIndex = null): tentative bool"),
        archive_method<set_stub>("setStub($stub, int $length = UNKNOWN): true")),
    common_members);

constexpr auto classes = builtin_table(
    builtin_class("class PharException extends Exception"),
    builtin_class<ArchiveObject>("class Phar extends RecursiveDirectoryIterator implements Countable, ArrayAccess",
                                 phar_members),
    builtin_class<ArchiveObject>("class PharData extends RecursiveDirectoryIterator implements Countable, ArrayAccess",
                                 data_members));

}  // namespace

extern constexpr Builtins archive_builtins{.classes = classes};

}  // namespace minphp::phar
