// The objects of the classes Phar, PharData and PharFileInfo, and what their methods have in common.
#pragma once

#include "stdlib/php/phar/archives.h"
#include "stdlib/php/spl_files/folder_iterator.h"

namespace minphp::phar {

// Of Phar and PharData.
struct ArchiveObject final : spl::FolderIterator {
  void save_from(Vm& /*vm*/, Object& original) { *this = original.state<ArchiveObject>(); }

  ArchiveRef archive;  // null until the constructor has run
};

inline constexpr std::string_view bad_call = "BadMethodCallException";
inline constexpr std::string_view unexpected_value = "UnexpectedValueException";
inline constexpr std::string_view phar_exception = "PharException";
inline constexpr std::string_view read_only_message = "Write operations disabled by the php.ini setting phar.readonly";

// Throws, unless the engine has failed already.
template <typename... Pieces>
Failed refuse(Call& call, std::string_view exception, const Pieces&... message) {
  return call.failed() ? Failed{} : call.vm().throw_new(exception, message...);
}

// False, with a PharException, on failure.
bool save(Call& call, Archive& archive);
// What getMetadata() gives for the stored text, and the text that setMetadata() stores, which is null on failure.
Value unserialized(Call& call, const String& metadata, const Array& options);
String serialized(Call& call, const Value& value);
// False, with an exception that begins with `failure`, unless it is Phar::GZ.
bool is_usable_compression(Call& call, std::int64_t kind, std::string_view failure);

// Makes a method of a function that takes the archive after the Call.
template <auto function, typename = decltype(function)>
struct WithArchive;
template <auto function, typename Returned, typename... Parameters>
struct WithArchive<function, Returned (*)(Call&, Archive&, Parameters...)> {
  static Value run(Call& call, Parameters... parameters) {
    const ArchiveRef archive = call.state<ArchiveObject>().archive;
    if (!archive) {
      refuse(call, bad_call, "Cannot call method on an uninitialized Phar object");
    } else if constexpr (std::is_void_v<Returned>) {
      function(call, *archive, parameters...);
    } else {
      return binding::to_value(function(call, *archive, parameters...));
    }
    return nullptr;
  }
};
template <auto function>
consteval Builtin archive_method(std::string_view signature) {
  return builtin<&WithArchive<function>::run>(signature);
}

// entries.cpp
Result<void> add_empty_folder(Call& call, Archive& archive, std::string_view name);
Result<void> add_file(Call& call, Archive& archive, std::string_view path, std::optional<std::string_view> name);
Result<void> add_from_string(Call& call, Archive& archive, std::string_view name, const String& contents);
Result<Value> build_from_directory(Call& call, Archive& archive, const String& folder, const String& pattern);
Result<Value> build_from_iterator(Call& call, Archive& archive, Object& iterator, std::optional<std::string_view> base);
Result<bool> copy_entry(Call& call, Archive& archive, std::string_view from, std::string_view to);
Result<bool> delete_entry(Call& call, Archive& archive, std::string_view name);
Result<bool> offset_exists(Call& call, Archive& archive, const Value& key);
Result<Value> offset_get(Call& call, Archive& archive, const Value& key);
Result<void> offset_set(Call& call, Archive& archive, const Value& key, const Value& value);
Result<void> offset_unset(Call& call, Archive& archive, const Value& key);

// extracting.cpp
Result<bool> extract_to(Call& call, Archive& archive, std::string_view folder, const Value& names, bool overwrites);

// converting.cpp
Result<void> compress_files(Call& call, Archive& archive, std::int64_t kind);
Result<bool> decompress_files(Call& call, Archive& archive);
Result<Value> compress_whole(Call& call, Archive& archive, std::int64_t kind,
                             std::optional<std::string_view> extension);
Result<Value> decompress_whole(Call& call, Archive& archive, std::optional<std::string_view> extension);
template <bool is_data>
Result<Value> convert_to(Call& call, Archive& archive, std::optional<std::int64_t> format,
                         std::optional<std::int64_t> kind, std::optional<std::string_view> extension);

// running.cpp
Result<bool> load_phar(Call& call, std::string_view path, std::optional<std::string_view> alias);
Result<bool> map_phar(Call& call, std::optional<std::string_view> alias, std::int64_t offset);
String running(Call& call, bool as_url);
Result<void> mount(Call& call, std::string_view inside, std::string_view outside);
Result<bool> unlink_archive(Call& call, std::string_view path);

// web.cpp
Result<void> mung_server(Call& call, const Array& names);
Result<void> web_phar(Call& call, std::optional<std::string_view> alias, std::optional<std::string_view> index,
                      std::optional<std::string_view> not_found, const Array& types,
                      const std::optional<Callable>& rewrite);

}  // namespace minphp::phar
