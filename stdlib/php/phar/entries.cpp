// The methods that add, find and remove the entries of an archive.
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/phar/objects.h"

namespace minphp::phar {
namespace {

// `source` is a string or a stream. It does not save the archive.
bool put(Call& call, Archive& archive, std::string_view name, const Value& source) {
  Vm& vm = call.vm();
  const std::string clean = normalised(name);
  std::string fault(fault_of_name(name));
  if (!fault.empty()) fault = concat("invalid path \"", name, "\" contains ", fault);
  if (fault.empty() && archive.has_folder(clean)) fault = concat("path \"", name, "\" is a directory");
  if (!may_change(vm, archive)) {
    fault = concat("file \"", name, "\" in phar \"", archive.path,
                   "\" cannot be opened for writing, disabled by ini setting");
  }
  if (!fault.empty()) {
    refuse(call, bad_call, "Entry ", name, " does not exist and cannot be created: phar error: ", fault);
    return false;
  }
  const EntryRef entry = Archive::new_entry(vm, clean);
  if (const EntryRef old = archive.find(clean)) entry->metadata = old->metadata;
  Stream* stream = as_stream(source);
  if (struct stat file{}; stream != nullptr && stream->descriptor() >= 0 && stream->status(file)) {
    entry->permissions = file.st_mode & 0777;
  }
  const bool is_filled = archive.fill(vm, *entry, [&](const Consumer& consume) {
    if (stream == nullptr) return source.is_string() && consume(source.as_string());
    for (;;) {
      const String piece = stream->read(call, 64 << 10);
      if (!piece || piece.empty() || !consume(piece)) return piece && piece.empty();
    }
  });
  if (!is_filled) refuse(call, bad_call, "Entry ", name, " could not be written to");
  return is_filled && archive.add(vm, entry);
}

Result<void> put_and_save(Call& call, Archive& archive, std::string_view name, const Value& source) {
  if (is_reserved(normalised(name)))
    return refuse(call, bad_call, "Cannot create any files in magic \".phar\" directory");
  if (!put(call, archive, name, source) || !save(call, archive)) return Failed{};
  return {};
}

// Null on failure.
String name_argument(Call& call, const Value& key) {
  Value name = key;
  if (!name.is_string() && !coerce_scalar(call.vm(), name, type_mask::string)) {
    if (!call.failed()) call.type_error(1, "must be of type string, ", value_name(key), " given");
    return {};
  }
  return !call.failed() && path_argument(call, 1, name.as_string()) ? name.as_string() : String();
}

// Adds what an iterator gives.
class Builder {
 public:
  Builder(Call& call, Archive& archive, Object& iterator, std::optional<std::string_view> base)
      : call_(call), archive_(archive), culprit_(concat("Iterator ", iterator.klass().display_name())) {
    if (base && !base->empty()) base_ = absolute(*base);
  }

  bool add(Iteration& iteration, const Value& item) {
    const bool is_info =
        item.is_object() && item.as_object().is_instance_of(call_.vm().registry.builtin_class("SplFileInfo"));
    if (!is_info && !item.is_string() && as_stream(item) == nullptr) {
      return complain(" returned an invalid value (must return a string, a stream, or an SplFileInfo object)");
    }
    if (is_info && !base_) {
      refuse(call_, bad_call, culprit_, " returns an SplFileInfo object, so base directory must be specified");
      return false;
    }
    if (base_ && !item.is_resource()) {
      const Value path = is_info ? call_method(call_.vm(), item.as_object(), "getPathname") : item;
      return path.is_string() && add_from_base(path.as_string(), is_info);
    }
    const Value key = iteration.key(call_.vm());
    if (!key.is_string()) return complain(" returned an invalid key (must return a string)");
    if (item.is_string()) return add_named(key.as_string(), item.as_string());
    added.edit(call_.heap()).set_text(key.as_string(), call_.string("[stream]"));
    return is_reserved(normalised(key.as_string())) || put(call_, archive_, key.as_string(), item);
  }

  Array added;

 private:
  [[nodiscard]] std::string absolute(std::string_view path) const {
    if (!scheme_of(path).empty()) return std::string(path.substr(0, path.find_last_not_of('/') + 1));
    const std::string clean =
        normalised(path.starts_with('/') ? std::string(path) : concat(call_.vm().system.working_folder(), "/", path));
    return clean.empty() ? "" : "/" + clean;
  }

  bool add_from_base(const String& given, bool skips_folders) {
    const std::string path = absolute(given);
    struct stat file{};
    if (skips_folders && status_of_url(call_, given, status_flag::quiet, {}, file) && S_ISDIR(file.st_mode))
      return true;
    if (path == *base_) return true;
    if (!path.starts_with(*base_ + "/")) {
      return complain(" returned a path \"", given, "\" that is not in the base directory \"", *base_, "\"");
    }
    return add_named(std::string_view(path).substr(base_->size() + 1), given);
  }

  bool add_named(std::string_view name, const String& path) {
    const bool is_path = !path.empty() && path.view().find('\0') == std::string_view::npos;
    const Ref<Stream> file = is_path ? open_stream(call_, path, "rb", {.is_quiet = true}) : nullptr;
    if (!file) return complain(" returned a file that could not be opened \"", path, "\"");
    if (is_reserved(normalised(name))) return true;
    added.edit(call_.heap()).set_text(name, call_.string(absolute(path)));
    return put(call_, archive_, name, file);
  }

  template <typename... Pieces>
  bool complain(const Pieces&... message) {
    refuse(call_, unexpected_value, culprit_, message...);
    return false;
  }

  Call& call_;
  Archive& archive_;
  std::string culprit_;
  std::optional<std::string> base_;
};

bool may_build(Call& call, const Archive& archive) {
  if (may_change(call.vm(), archive)) return true;
  refuse(call, unexpected_value, "Cannot write to archive - write operations restricted by INI setting");
  return false;
}

}  // namespace

Result<void> add_empty_folder(Call& call, Archive& archive, std::string_view name) {
  if (!path_argument(call, 1, name)) return Failed{};
  const std::string clean = normalised(name);
  if (is_reserved(clean)) return refuse(call, bad_call, "Cannot create a directory in magic \".phar\" directory");
  const std::string failure = concat("Directory ", name, " does not exist and cannot be created: phar error: ");
  if (!may_change(call.vm(), archive)) {
    return refuse(call, bad_call, failure, "file \"", name, "\" in phar \"", archive.path,
                  "\" cannot be opened for writing, disabled by ini setting");
  }
  if (const std::string_view fault = fault_of_name(name); !fault.empty()) {
    return refuse(call, bad_call, failure, "invalid path \"", name, "\" contains ", fault);
  }
  if (archive.find(clean) && !archive.has_folder(clean)) {
    return refuse(call, bad_call, failure, "path \"", name, "\" exists and is a not a directory");
  }
  if (!archive.find(clean) && archive.add(call.vm(), Archive::new_entry(call.vm(), clean, true))) save(call, archive);
  return {};
}

Result<void> add_file(Call& call, Archive& archive, std::string_view path, std::optional<std::string_view> name) {
  if (!path_argument(call, 1, path) || !path_argument(call, 2, name.value_or(""))) return Failed{};
  const Ref<Stream> file = open_stream(call, path, "rb", {.is_quiet = true});
  if (!file)
    return refuse(call, "RuntimeException", "phar error: unable to open file \"", path, "\" to add to phar archive");
  return put_and_save(call, archive, name.value_or(path), file);
}

Result<void> add_from_string(Call& call, Archive& archive, std::string_view name, const String& contents) {
  if (!path_argument(call, 1, name)) return Failed{};
  return put_and_save(call, archive, name, contents);
}

Result<Value> build_from_directory(Call& call, Archive& archive, const String& folder, const String& pattern) {
  constexpr std::int64_t skip_dots_and_unix_paths = 4096 | 8192;
  Vm& vm = call.vm();
  const auto make = [&](std::string_view class_name, std::initializer_list<Value> arguments) {
    Class* klass = vm.failed() ? nullptr : vm.registry.require_class(class_name);
    return klass != nullptr ? construct(vm, *klass, Array::list(vm.heap, arguments)) : nullptr;
  };
  if (!path_argument(call, 1, folder) || !may_build(call, archive)) return Failed{};
  ObjectRef iterator = make("RecursiveDirectoryIterator", {folder, skip_dots_and_unix_paths});
  if (iterator) iterator = make("RecursiveIteratorIterator", {iterator});
  if (iterator && !pattern.empty()) iterator = make("RegexIterator", {iterator, pattern});
  if (!iterator) return Failed{};
  return build_from_iterator(call, archive, *iterator, folder.view());
}

Result<Value> build_from_iterator(Call& call, Archive& archive, Object& iterator,
                                  std::optional<std::string_view> base) {
  Vm& vm = call.vm();
  const Ref<Iteration> iteration = may_build(call, archive) ? iterate(vm, iterator) : nullptr;
  if (!iteration) return Failed{};
  Builder builder(call, archive, iterator, base);
  iteration->rewind(vm);
  for (bool moves_on = false; !vm.failed() && vm.tick_round(); moves_on = true) {
    const Value item = iteration->turn(vm, moves_on);
    if (item.is_undefined() || !builder.add(*iteration, item.dereferenced())) break;
  }
  if (vm.failed() || !save(call, archive)) return Failed{};
  return std::move(builder.added);
}

Result<bool> copy_entry(Call& call, Archive& archive, std::string_view from, std::string_view to) {
  if (!path_argument(call, 1, from) || !path_argument(call, 2, to)) return Failed{};
  if (!may_change(call.vm(), archive)) {
    return refuse(call, unexpected_value, "Cannot copy \"", from, "\" to \"", to, "\", phar is read-only");
  }
  const EntryRef original = archive.find(normalised(from));
  const std::string name = normalised(to);
  const std::string_view fault = is_reserved(name)    ? "cannot copy to Phar meta-file in "
                                 : !original          ? "file does not exist in "
                                 : archive.find(name) ? "file must not already exist in phar "
                                                      : "";
  if (!fault.empty()) {
    return refuse(call, unexpected_value, "file \"", from, "\" cannot be copied to file \"", to, "\", ", fault,
                  archive.path);
  }
  if (!fault_of_name(to).empty()) {
    return refuse(call, unexpected_value, "file \"", to, "\" contains invalid characters ", fault_of_name(to),
                  ", cannot be copied from \"", from, "\" in phar ", archive.path);
  }
  return archive.add(call.vm(), Archive::copy_of(*original, name)) && save(call, archive);
}

Result<bool> delete_entry(Call& call, Archive& archive, std::string_view name) {
  if (!path_argument(call, 1, name)) return Failed{};
  if (!may_change(call.vm(), archive))
    return refuse(call, unexpected_value, "Cannot write out phar archive, phar is read-only");
  if (archive.entries.erase(normalised(name)) == 0) {
    return refuse(call, bad_call, "Entry ", name, " does not exist and cannot be deleted");
  }
  return save(call, archive);
}

Result<bool> offset_exists(Call& call, Archive& archive, const Value& key) {
  const String name = name_argument(call, key);
  if (!name) return Failed{};
  return archive.find(name) || archive.mounts.contains(name.view()) || (!name.empty() && archive.has_folder(name));
}

Result<Value> offset_get(Call& call, Archive& archive, const Value& key) {
  const String given = name_argument(call, key);
  if (!given) return Failed{};
  const std::string name = normalised(given);
  if (name.empty() || (!archive.find(name) && !archive.has_folder(name))) {
    return refuse(call, bad_call, "Entry ", given, " does not exist");
  }
  return spl::make_file_info(call, call.state<ArchiveObject>(), nullptr, call.string(archive.url_of(name)));
}

Result<void> offset_set(Call& call, Archive& archive, const Value& key, const Value& value) {
  const String name = name_argument(call, key);
  Value source = value;
  if (!name) return Failed{};
  if (!source.is_resource() && !source.is_string() && !coerce_scalar(call.vm(), source, type_mask::string)) {
    return call.type_error(2, "must be of type string, ", value_name(value), " given");
  }
  if (!may_change(call.vm(), archive)) return refuse(call, bad_call, read_only_message);
  if (name == ".phar/stub.php" || name == ".phar/alias.txt") {
    const bool is_stub = name == ".phar/stub.php";
    return refuse(call, bad_call, "Cannot set ", is_stub ? "stub" : "alias", " \"", name, "\" directly in phar \"",
                  archive.path, "\", use ", is_stub ? "setStub" : "setAlias");
  }
  if (is_reserved(name))
    return refuse(call, bad_call, "Cannot set any files or directories in magic \".phar\" directory");
  return put_and_save(call, archive, name, source);
}

Result<void> offset_unset(Call& call, Archive& archive, const Value& key) {
  const String name = name_argument(call, key);
  if (!name) return Failed{};
  if (!may_change(call.vm(), archive)) return refuse(call, bad_call, read_only_message);
  if (archive.entries.erase(normalised(name)) > 0) save(call, archive);
  return {};
}

}  // namespace minphp::phar
