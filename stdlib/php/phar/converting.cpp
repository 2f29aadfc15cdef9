// The methods that compress an archive, or copy it into another format.
#include "stdlib/io/local_files.h"
#include "stdlib/php/phar/formats.h"
#include "stdlib/php/phar/objects.h"

namespace minphp::phar {
namespace {

struct Target {
  Format format;
  std::uint32_t compression;
  bool is_data;
};

// The old path, with the new extension in place of all that it had.
std::string converted_path(std::string_view path, const Target& target, std::optional<std::string_view> extension) {
  static constexpr std::array<std::string_view, 6> endings{".gz", ".bz2", ".tgz", ".tar", ".zip", ".phar"};
  const std::size_t start = path.rfind('/') + 2;
  std::string_view stem = path;
  for (const std::string_view ending : endings) {
    if (stem.ends_with(ending) && stem.size() >= start + ending.size()) stem.remove_suffix(ending.size());
  }
  if (const std::size_t dot = path.rfind('.'); stem == path && dot != std::string_view::npos && dot >= start) {
    stem = path.substr(0, dot);
  }
  if (extension) return concat(stem, extension->starts_with('.') ? "" : ".", *extension);
  return concat(stem, target.is_data ? "" : ".phar",
                target.format == Format::Tar   ? ".tar"
                : target.format == Format::Zip ? ".zip"
                                               : "",
                target.compression == compression::gzip ? ".gz" : "");
}

Result<Value> convert(Call& call, Archive& original, const Target& target, std::optional<std::string_view> extension) {
  Vm& vm = call.vm();
  const std::string path = converted_path(original.path, target, extension);
  const std::string_view kind = target.is_data ? "data phar" : "phar";
  if (extension && (extension->find('/') != std::string_view::npos || !fault_of_name(*extension).empty())) {
    return refuse(call, bad_call, kind, " converted from \"", original.path, "\" has invalid extension ", *extension);
  }
  if (const auto listed = vm.state<Archives>().by_path.find(path); listed != vm.state<Archives>().by_path.end()) {
    if (listed->second.use_count() > 1 || access(path.c_str(), F_OK) == 0) {
      return refuse(call, bad_call, "Unable to add newly converted phar \"", path,
                    "\" to the list of phars, a phar with that name already exists");
    }
  }
  if (vm.system.resolve(path, FileAccess::Read) && access(path.c_str(), F_OK) == 0) {
    return refuse(call, bad_call, "phar \"", path, "\" exists and must be unlinked prior to conversion");
  }
  if (!has_fitting_extension(path, !target.is_data)) {
    return refuse(call, bad_call, kind, " \"", path, "\" has invalid extension ", extension.value_or(""));
  }
  const auto copy = std::make_shared<Archive>();
  copy->path = path;
  copy->format = target.format;
  copy->compression = target.compression;
  copy->is_data = target.is_data;
  copy->metadata = original.metadata;
  if (!target.is_data) {
    copy->stub = original.stub;
    copy->version = original.version;
    copy->signature_kind = original.signature_kind;
    copy->private_key = original.private_key;
  }
  std::string problem;
  for (const EntryRef& entry : original.all_entries()) {
    const EntryRef same = Archive::copy_of(*entry, entry->name);
    const bool is_fit = target.format != Format::Tar || copy->set_compression(vm, *same, compression::none, problem);
    if (!is_fit || !copy->add(vm, same)) return refuse(call, unexpected_value, problem);
  }
  if (!save_archive(call, *copy, problem)) return refuse(call, bad_call, problem);
  remember(vm, copy);
  const ObjectRef made = construct(vm, vm.registry.builtin_class(target.is_data ? "PharData" : "Phar"),
                                   Array::list(vm.heap, std::array<Value, 1>{call.string(path)}));
  return made ? Value(made) : Value();
}

bool set_all_compression(Call& call, Archive& archive, std::uint32_t kind) {
  std::string problem;
  for (const EntryRef& entry : archive.all_entries()) {
    if (archive.set_compression(call.vm(), *entry, kind, problem)) continue;
    refuse(call, bad_call, problem);
    return false;
  }
  return save(call, archive);
}

constexpr std::string_view fixed_compression = "Phar is readonly, cannot change compression";
constexpr std::string_view whole_failure = "Cannot compress entire archive with bz2";

}  // namespace

bool is_usable_compression(Call& call, std::int64_t kind, std::string_view failure) {
  if (kind == compression::bzip2) {
    refuse(call, bad_call, failure, ", enable ext/bz2 in php.ini");
  } else if (kind != compression::gzip) {
    refuse(call, bad_call, "Unknown compression specified, please pass one of Phar::GZ or Phar::BZ2");
  }
  return !call.failed();
}

Result<void> compress_files(Call& call, Archive& archive, std::int64_t kind) {
  if (!may_change(call.vm(), archive)) return refuse(call, bad_call, fixed_compression);
  if (!is_usable_compression(call, kind, "Cannot compress files within archive with bz2")) return Failed{};
  if (archive.format == Format::Tar) {
    return refuse(
        call, bad_call,
        "Cannot compress with Gzip compression, tar archives cannot compress individual files, use compress() "
        "to compress the whole archive");
  }
  set_all_compression(call, archive, compression::gzip);
  return {};
}

Result<bool> decompress_files(Call& call, Archive& archive) {
  if (!may_change(call.vm(), archive)) return refuse(call, bad_call, fixed_compression);
  return archive.format == Format::Tar || set_all_compression(call, archive, compression::none);
}

Result<Value> compress_whole(Call& call, Archive& archive, std::int64_t kind,
                             std::optional<std::string_view> extension) {
  const std::string_view verb = call.frame().function->name;
  if (!may_change(call.vm(), archive))
    return refuse(call, unexpected_value, "Cannot ", verb, " phar archive, phar is read-only");
  if (archive.format == Format::Zip) {
    return refuse(call, unexpected_value, "Cannot ", verb, " zip-based archives with whole-archive compression");
  }
  if (kind != compression::none && !is_usable_compression(call, kind, whole_failure)) return Failed{};
  return convert(call, archive, {archive.format, static_cast<std::uint32_t>(kind), archive.is_data}, extension);
}

Result<Value> decompress_whole(Call& call, Archive& archive, std::optional<std::string_view> extension) {
  return compress_whole(call, archive, compression::none, extension);
}

template <bool is_data>
Result<Value> convert_to(Call& call, Archive& archive, std::optional<std::int64_t> format,
                         std::optional<std::int64_t> kind, std::optional<std::string_view> extension) {
  constexpr std::int64_t as_it_is = 9021976;  // PHP's older default for both
  if (!is_data && is_read_only(call.vm())) {
    return refuse(call, unexpected_value, "Cannot write out executable phar archive, phar is read-only");
  }
  if (!format || *format == 0 || *format == as_it_is) format = static_cast<std::int64_t>(archive.format);
  if (*format < 1 || *format > 3) {
    return refuse(call, bad_call, "Unknown file format specified, please pass one of ", is_data ? "" : "Phar::PHAR, ",
                  "Phar::TAR or Phar::ZIP");
  }
  const auto chosen = static_cast<Format>(*format);
  if (is_data && chosen == Format::Phar) {
    return refuse(call, unexpected_value, "Cannot write out data phar archive, use Phar::TAR or Phar::ZIP");
  }
  if (!kind || *kind == as_it_is) kind = chosen == Format::Zip ? compression::none : archive.compression;
  if (*kind != compression::none && !is_usable_compression(call, *kind, whole_failure)) return Failed{};
  if (*kind != compression::none && chosen == Format::Zip) {
    return refuse(call, bad_call,
                  "Cannot compress entire archive with gzip, zip archives do not support whole-archive compression");
  }
  return convert(call, archive, {chosen, static_cast<std::uint32_t>(*kind), is_data}, extension);
}

template Result<Value> convert_to<false>(Call&, Archive&, std::optional<std::int64_t>, std::optional<std::int64_t>,
                                         std::optional<std::string_view>);
template Result<Value> convert_to<true>(Call&, Archive&, std::optional<std::int64_t>, std::optional<std::int64_t>,
                                        std::optional<std::string_view>);

}  // namespace minphp::phar
