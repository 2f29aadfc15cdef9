#include "stdlib/php/phar/wrapper.h"

#include <algorithm>

#include "stdlib/io/context.h"
#include "stdlib/io/layered_stream.h"
#include "stdlib/io/memory_stream.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/phar/archives.h"
#include "stdlib/php/phar/formats.h"

namespace minphp::phar {
namespace {

constexpr std::string_view writes_disabled =
    "phar error: write operations disabled by the php.ini setting phar.readonly";

// `entry` is null for a folder that has none.
struct stat status_of(Vm& vm, const Archive& archive, std::string_view name, const Entry* entry) {
  struct stat file{};
  file.st_dev = 0xC;
  file.st_ino = (std::uint64_t{hash_bytes(archive.path)} << 31) ^ hash_bytes(name);
  file.st_mode = entry == nullptr ? S_IFDIR | 0777 : entry->permissions | (entry->is_folder ? S_IFDIR : S_IFREG);
  if (!may_change(vm, archive)) file.st_mode &= ~0222U;
  file.st_nlink = 1;
  file.st_rdev = static_cast<dev_t>(-1);
  file.st_size = entry != nullptr ? static_cast<off_t>(entry->size) : 0;
  file.st_atime = file.st_mtime = file.st_ctime = entry != nullptr ? entry->modified : archive.file.st_mtime;
  file.st_blksize = -1;
  file.st_blocks = -1;
  return file;
}

bool save_or_warn(Call& call, Archive& archive) {
  std::string problem;
  if (save_archive(call, archive, problem)) return true;
  if (!call.failed()) call.warning(problem);
  return false;
}

// It works on a copy of the entry's bytes, which goes back into the archive when it is flushed or closed.
class EntryStream final : public LayeredStream {
 public:
  EntryStream(Vm& vm, ArchiveRef archive, EntryRef entry, std::string_view open_mode, String contents, bool is_changed)
      : LayeredStream(vm, "phar stream", open_mode),
        archive_(std::move(archive)),
        entry_(std::move(entry)),
        size_(static_cast<std::int64_t>(contents.size())),
        is_changed_(is_changed) {
    constexpr std::size_t most_in_memory = 8 << 20;
    is_seekable = fills_reads = true;
    is_read_only = open_mode.find_first_of("wxc+") == std::string_view::npos;
    if (is_read_only) {
      contents_ = std::move(contents);
    } else {
      copy_ = make_resource<MemoryStream>(vm, "r+", most_in_memory, std::move(contents));
    }
  }

  bool status(struct stat& result) const override {
    if (!archive_) return false;
    result = status_of(vm_, *archive_, entry_->name, entry_.get());
    result.st_size = size_;
    return true;
  }

 private:
  String pull(Call& call, std::size_t wanted) override {
    wanted = std::max<std::size_t>(wanted, 64 << 10);
    String bytes = copy_                                      ? copy_->read(call, wanted)
                   : next_ == 0 && wanted >= contents_.size() ? contents_
                                                              : call.string(contents_.view().substr(next_, wanted));
    next_ += bytes ? bytes.size() : 0;
    at_end_ = (copy_ ? copy_->position() : static_cast<std::int64_t>(next_)) >= size_;
    return bytes;
  }

  std::optional<std::size_t> push(Call& call, std::string_view bytes) override {
    const std::optional<std::size_t> written = copy_->write(call, bytes);
    size_ = std::max(size_, copy_->position());
    is_changed_ = true;
    return written;
  }

  bool move_to(Call& call, std::int64_t offset, int whence) override {
    if (whence == SEEK_END && __builtin_add_overflow(offset, size_, &offset)) return false;
    if (offset < 0 || offset > size_ || (copy_ && !copy_->seek(call, offset, SEEK_SET))) return false;
    next_ = static_cast<std::size_t>(offset);
    position_ = offset;
    return true;
  }

  bool flush_transport(Call& call) override {
    const AtWork at_work(*this);
    return at_work && commit(call);
  }

  void finish(Call& call) override {
    commit(call);
    copy_ = nullptr;
    contents_ = {};
    archive_ = nullptr;
  }

  bool commit(Call& call) {
    if (!std::exchange(is_changed_, false)) return true;
    const std::int64_t place = copy_->position();
    copy_->seek(call, 0, SEEK_SET);
    const bool is_filled = archive_->fill(vm_, *entry_, [&](const Consumer& consume) {
      for (;;) {
        const String piece = copy_->read(call, 64 << 10);
        if (!piece || piece.empty() || !consume(piece)) return piece && piece.empty();
      }
    });
    copy_->seek(call, place, SEEK_SET);
    entry_->modified = std::time(nullptr);
    return is_filled && archive_->add(vm_, entry_) && save_or_warn(call, *archive_);
  }

  ArchiveRef archive_;
  EntryRef entry_;
  String contents_;       // if it only reads
  std::size_t next_ = 0;  // in contents_
  Ref<Stream> copy_;      // otherwise
  std::int64_t size_;
  bool is_changed_;
};

// A name without a scheme has been intercepted.
std::optional<Place> place_of(Call& call, std::string_view url, Creation creation, std::string& problem) {
  // Mounts may lead round in a circle.
  if (call.vm().stack_guard.overflows()) return std::nullopt;
  const std::optional<std::string> near =
      scheme_of(url).empty() ? find_near_running_script(call.vm(), url) : std::nullopt;
  std::optional<Place> place = find_place(call, near ? std::string_view(*near) : url, creation, problem);
  if (place && near) place->given = place->archive->path;
  return place;
}

// The options of a context for a new entry.
void apply_options(Vm& vm, const Archive& archive, Entry& entry, const Ref<Resource>& context) {
  const Value compress = context_option(context, "phar", "compress");
  if (compress.is_int() && compress.as_int() == compression::gzip && archive.format != Format::Tar) {
    entry.compression = compression::gzip;
  }
  const Value metadata = context_option(context, "phar", "metadata");
  const Value text = metadata.is_undefined() ? Value() : call_function(vm, "serialize", {metadata});
  if (text.is_string()) entry.metadata = text.as_string();
}

Ref<Stream> open_for_writing(Call& call, const Place& place, Opening& opening) {
  Vm& vm = call.vm();
  const EntryRef old = place.archive->find(place.name);
  const bool keeps_bytes = old && opening.mode.starts_with('r');
  if (!may_change(vm, *place.archive)) {
    opening.problem = writes_disabled;
  } else if (const std::string_view fault = fault_of_name(place.name); !fault.empty() || is_reserved(place.name)) {
    opening.problem =
        concat("phar error: invalid path \"", place.name, "\" contains ", fault.empty() ? ".phar" : fault);
  } else if (String bytes = keeps_bytes ? place.archive->contents(vm, *old, opening.problem) : String::empty_string()) {
    const EntryRef entry = old ? Archive::copy_of(*old, place.name) : Archive::new_entry(vm, place.name);
    apply_options(vm, *place.archive, *entry, opening.options.context);
    return make_resource<EntryStream>(vm, place.archive, entry, opening.mode, std::move(bytes), !keeps_bytes);
  }
  return nullptr;
}

// Warns, and gives nothing, unless the URL leads into an archive that may be changed.
std::optional<Place> place_to_change(Call& call, std::string_view url, Creation creation, std::string_view refusal) {
  std::string problem;
  std::optional<Place> place = find_place(call, url, creation, problem);
  if (place && may_change(call.vm(), *place->archive)) return place;
  if (!call.failed()) call.warning(place ? refusal : problem);
  return std::nullopt;
}

const Wrapper* intercept(Call& call, std::string_view name) {
  static constexpr std::array<std::string_view, 7> readers{"fopen", "file_get_contents", "readfile", "opendir", "stat",
                                                           "lstat", "file_exists"};
  const std::string_view function = call.frame().function->name;
  // The others are such as is_file() and filesize().
  const bool reads = std::ranges::find(readers, function) != readers.end() || function.starts_with("is_") ||
                     (function.starts_with("file") && function.find('_') == std::string_view::npos);
  return reads && find_near_running_script(call.vm(), name) ? offered_wrapper(call.vm(), "phar") : nullptr;
}

}  // namespace

void intercept_file_functions(Call& call) { call.vm().state<ChangedWrappers>().claim_relative_name = intercept; }

Ref<Stream> PharWrapper::open(Call& call, Opening& opening) const {
  Vm& vm = call.vm();
  if (opening.mode.starts_with('a')) {
    opening.problem = "phar error: open mode append not supported";
    return nullptr;
  }
  const bool writes = opening.mode.find_first_of("wx+") != std::string_view::npos;
  const std::optional<Place> place =
      place_of(call, opening.url, writes ? Creation::Executable : Creation::Never, opening.problem);
  if (!place) return nullptr;
  Archive& archive = *place->archive;
  const bool is_for_include = opening.options.is_for_include;
  EntryRef entry = archive.find(place->name);
  if (place->name.empty() && is_for_include && archive.stub) entry = reserved_entry(vm, ".phar/stub.php", archive.stub);
  String bytes;
  if (const std::optional<std::string> outside = mounted_path(archive, place->name)) {
    opening.opened_path = archive.url_of(place->name);
    return open_stream(call, *outside, opening.mode, {.is_quiet = true});
  }
  if (!entry && place->name.empty()) {
    opening.problem = concat("phar error: file \"\" in phar \"", place->given, "\" must not be empty");
  } else if (entry ? entry->is_folder : writes && archive.has_folder(place->name)) {
    opening.problem = concat("phar error: path \"", place->name, "\" is a directory");
  } else if (writes) {
    return open_for_writing(call, *place, opening);
  } else if (!entry) {
    opening.problem = concat("phar error: \"", place->name, "\" is not a file in phar \"", place->given, "\"");
  } else {
    bytes = archive.contents(vm, *entry, opening.problem);
  }
  if (!bytes) return nullptr;
  // Only PHP's own format can run as the file that it is.
  opening.opened_path =
      place->name.empty() && archive.format == Format::Phar ? archive.path : archive.url_of(entry->name);
  if (is_for_include) {
    archive.is_pinned = true;
    std::optional<std::string>& folder = vm.state<Archives>().working_folder;
    if (!folder && !place->name.empty()) folder = normalised(place->name + "/..");
  }
  return make_resource<EntryStream>(vm, place->archive, entry, "r", std::move(bytes), false);
}

Ref<FolderStream> PharWrapper::open_folder(Call& call, Opening& opening) const {
  const std::optional<Place> place = place_of(call, opening.url, Creation::Never, opening.problem);
  if (!place) return nullptr;
  if (const std::optional<std::string> outside = mounted_path(*place->archive, place->name)) {
    return minphp::open_folder(call, *outside, {.is_quiet = true}, &opening.problem);
  }
  errno = ENOENT;
  if (!place->archive->has_folder(place->name)) return nullptr;
  std::vector<String> names;
  for (const std::string& name : place->archive->list(place->name)) names.push_back(call.string(name));
  return make_resource<ListedFolder>(call.vm(), "phar dir", std::move(names));
}

bool PharWrapper::status(Call& call, std::string_view url, int flags, const Ref<Resource>& context,
                         struct stat& result) const {
  std::string problem;
  const std::optional<Place> place = place_of(call, url, Creation::Never, problem);
  if (!place) return false;
  if (const std::optional<std::string> outside = mounted_path(*place->archive, place->name)) {
    return status_of_url(call, *outside, flags, context, result);
  }
  const EntryRef entry = place->archive->find(place->name);
  if (!entry && !place->archive->has_folder(place->name)) return false;
  result = status_of(call.vm(), *place->archive, place->name, entry.get());
  return true;
}

bool PharWrapper::unlink(Call& call, std::string_view url, const Ref<Resource>& /*context*/) const {
  const std::optional<Place> place = place_to_change(call, url, Creation::Never, writes_disabled);
  if (!place) return false;
  const EntryRef entry = place->archive->find(place->name);
  if (!entry || entry->is_folder) {
    call.warning("unlink of \"", url, "\" failed, file does not exist");
    return false;
  }
  place->archive->entries.erase(place->name);
  return save_or_warn(call, *place->archive);
}

bool PharWrapper::rename(Call& call, std::string_view from, std::string_view to,
                         const Ref<Resource>& /*context*/) const {
  const std::string failure = concat("phar error: cannot rename \"", from, "\" to \"", to, "\"");
  const std::optional<Place> source =
      place_to_change(call, from, Creation::Never, concat(failure, ": invalid or non-writable url \"", from, "\""));
  if (!source) return false;
  std::string problem;
  const std::optional<Place> target = find_place(call, to, Creation::Never, problem);
  Archive& archive = *source->archive;
  if (!target || target->archive != source->archive) {
    call.warning(failure, ", not within the same phar archive");
  } else if (source->name.empty() || (!archive.find(source->name) && !archive.has_folder(source->name))) {
    call.warning(failure, " from extracted phar archive, source does not exist");
  } else if (!fault_of_name(target->name).empty() || is_reserved(target->name) || archive.has_folder(target->name)) {
    call.warning(failure, ": invalid or non-writable url \"", to, "\"");
  } else {
    std::vector<EntryRef> moved = archive.all_entries();
    std::erase_if(moved, [&](const EntryRef& entry) { return !(entry->name + "/").starts_with(source->name + "/"); });
    for (const EntryRef& entry : moved) archive.entries.erase(entry->name);
    const auto move = [&](const EntryRef& entry) {
      return archive.add(call.vm(), Archive::copy_of(*entry, target->name + entry->name.substr(source->name.size())));
    };
    return std::ranges::all_of(moved, move) && save_or_warn(call, archive);
  }
  return false;
}

bool PharWrapper::make_folder(Call& call, std::string_view url, std::int64_t /*permissions*/, bool /*is_recursive*/,
                              const Ref<Resource>& /*context*/) const {
  const std::optional<Place> place =
      place_to_change(call, url, Creation::Executable,
                      concat("phar error: cannot create directory \"", url, "\", write operations disabled"));
  if (!place) return false;
  Archive& archive = *place->archive;
  const std::string fault = archive.has_folder(place->name) ? "directory already exists"
                            : archive.find(place->name)
                                ? concat("phar error: path \"", place->name, "\" exists and is a not a directory")
                            : is_reserved(place->name) ? "the name is reserved"
                                                       : std::string(fault_of_name(place->name));
  if (fault.empty())
    return archive.add(call.vm(), Archive::new_entry(call.vm(), place->name, true)) && save_or_warn(call, archive);
  call.warning("phar error: cannot create directory \"", place->name, "\" in phar \"", place->given, "\", ", fault);
  return false;
}

bool PharWrapper::remove_folder(Call& call, std::string_view url, const Ref<Resource>& /*context*/) const {
  const std::optional<Place> place =
      place_to_change(call, url, Creation::Never,
                      concat("phar error: cannot rmdir directory \"", url, "\", write operations disabled"));
  if (!place) return false;
  Archive& archive = *place->archive;
  if (!archive.has_folder(place->name)) {
    call.warning("phar error: cannot remove directory \"", place->name, "\" in phar \"", place->given,
                 "\", directory does not exist");
  } else if (!archive.list(place->name).empty()) {
    call.warning("phar error: Directory not empty");
  } else {
    archive.entries.erase(place->name);
    return save_or_warn(call, archive);
  }
  return false;
}

}  // namespace minphp::phar
