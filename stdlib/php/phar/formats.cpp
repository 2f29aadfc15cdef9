#include "stdlib/php/phar/formats.h"

#include <fcntl.h>

#include <cstring>

#include "stdlib/io/local_files.h"

namespace minphp::phar {
namespace {

constexpr std::string_view stub_name = ".phar/stub.php";
constexpr std::string_view alias_name = ".phar/alias.txt";

// Null if it is malformed. It stays in memory, so that the limit of that stops a bomb.
StoreRef unzipped(Vm& vm, const Store& store) {
  const String packed = store.read(vm, 0, store.size());
  int status = Z_OK;
  String plain = packed ? zlib::decompress(vm, packed, zlib::encoding::gzip, SIZE_MAX, status) : String();
  return plain ? std::make_shared<Store>(std::move(plain)) : nullptr;
}

String head_of(Vm& vm, const Store& store) {
  const String head = store.read(vm, 0, std::min<std::uint64_t>(store.size(), 512));
  return head ? head : String::empty_string();
}

std::string quoted(std::string_view text) {
  std::string literal = "'";
  for (const char byte : text) literal.append(byte == '\'' || byte == '\\' ? "\\" : "").push_back(byte);
  return literal + "'";
}

}  // namespace

Output::Output(Vm& vm, Archive& archive, int descriptor)
    : vm(vm), archive_(archive), descriptor_(descriptor), pending_(vm.heap), codec_(vm) {
  if (archive.signature_kind == 0 && !archive.is_data) archive.signature_kind = usual_signature;
  if (const SignatureKind* kind = signature_kind(archive.signature_kind)) signer_.emplace(vm, *kind);
  if (archive.compression == compression::gzip)
    codec_.start_deflating({.window_bits = zlib::encoding::gzip, .memory = 8});
}

void Output::write(std::string_view bytes) {
  constexpr std::size_t most_pending = 128 << 10;
  sign_also(bytes);
  position_ += bytes.size();
  if ((pending_ << bytes).size() >= most_pending) drain(Z_NO_FLUSH);
}

void Output::drain(int flush) {
  std::string_view bytes = pending_.view();
  StringBuilder packed(vm.heap);
  if (codec_.is_started()) codec_.run(bytes, packed, flush);
  if (problem.empty() && !vm.failed() && !write_all(descriptor_, codec_.is_started() ? packed.view() : bytes)) {
    problem = concat("unable to write phar \"", archive_.path, "\": ", std::strerror(errno));
  }
  pending_.truncate(0);
}

void Output::write_entry(const EntryRef& entry) {
  places.emplace_back(entry, position_);
  const auto copy = [this](std::string_view piece) {
    write(piece);
    return problem.empty();
  };
  if (!entry->stored.for_each_piece(vm, copy) && problem.empty()) {
    problem = concat("unable to write contents of file \"", entry->name, "\" to new phar \"", archive_.path, "\"");
  }
}

void Output::sign_also(std::string_view bytes) {
  if (signer_) signer_->add(bytes);
}

std::string Output::sign() {
  std::string signature = signer_ ? signer_->sign(String(archive_.private_key)) : "";
  signer_.reset();
  if (signature.empty() && problem.empty()) {
    problem = concat("phar error: unable to write signature: unable to write to phar \"", archive_.path,
                     "\" with requested hash type");
  }
  archive_.signature = signature;
  return signature;
}

EntryRef Output::signature_entry() {
  const std::string signature = sign();
  const std::string bytes = concat(little_endian(archive_.signature_kind), little_endian(signature.size()), signature);
  return reserved_entry(vm, ".phar/signature.bin", String(vm.heap, bytes));
}

bool Output::finish() {
  drain(Z_FINISH);
  return problem.empty() && !vm.failed();
}

EntryRef reserved_entry(Vm& vm, std::string name, const String& bytes) {
  EntryRef entry = Archive::new_entry(vm, std::move(name));
  Archive().fill(vm, *entry, [&](const Consumer& consume) { return consume(bytes); });
  return entry;
}

std::vector<EntryRef> entries_with_stub_and_alias(Vm& vm, const Archive& archive) {
  std::vector<EntryRef> all = archive.all_entries();
  if (archive.is_data) return all;
  all.push_back(reserved_entry(vm, std::string(stub_name), archive.stub ? archive.stub : default_stub(vm)));
  if (archive.is_alias_stored)
    all.push_back(reserved_entry(vm, std::string(alias_name), String(vm.heap, archive.alias)));
  return all;
}

bool absorb_reserved_entries(Vm& vm, Archive& archive, std::string& problem) {
  const EntryRef stub = archive.find(stub_name);
  const EntryRef alias = archive.find(alias_name);
  std::erase_if(archive.entries, [](const auto& pair) { return is_reserved(pair.first); });
  archive.is_data = !stub;
  if (stub && !(archive.stub = archive.contents(vm, *stub, problem))) return false;
  const String text = alias ? archive.contents(vm, *alias, problem) : String::empty_string();
  if (!text) return false;
  archive.alias = text.view();
  archive.is_alias_stored = !text.empty();
  return true;
}

bool check_signature_entry(Call& call, Archive& archive, Entry& entry, std::initializer_list<Slice> parts,
                           std::string& problem) {
  const String bytes = archive.contents(call.vm(), entry, problem);
  if (!bytes) return false;
  Fields fields(bytes);
  const std::uint32_t kind = fields.number();
  return check_signature(call, archive, kind, fields.counted_text(), parts, problem);
}

String default_stub(Vm& vm, std::string_view index, std::string_view web_index) {
  return {vm.heap, concat("<?php\n"
                          "Phar::interceptFileFuncs();\n"
                          "set_include_path('phar://' . __FILE__ . PATH_SEPARATOR . get_include_path());\n"
                          "Phar::webPhar(null, ",
                          quoted(web_index), ");\ninclude 'phar://' . __FILE__ . '/' . ", quoted(index), ";\n",
                          halt_mark, " ?>\r\n")};
}

ArchiveRef load_archive(Call& call, const std::string& path, std::string& problem) {
  Vm& vm = call.vm();
  auto archive = std::make_shared<Archive>();
  archive->path = path;
  OwnedDescriptor file = open_file(vm, path, O_RDONLY);
  if (!file || fstat(file.get(), &archive->file) != 0 || !S_ISREG(archive->file.st_mode)) {
    problem = concat("unable to open phar for reading \"", path, "\"");
    return nullptr;
  }
  StoreRef store = std::make_shared<Store>(std::move(file), archive->file.st_size);
  if (head_of(vm, *store).view().starts_with("\x1f\x8b\x08")) {
    archive->compression = compression::gzip;
    store = unzipped(vm, *store);
  }
  const String head = store ? head_of(vm, *store) : String();
  if (!head || (head.view().starts_with("BZh") && !is_tar_header(head))) {
    problem = concat("unable to decompress ", head ? "bzipped" : "gzipped", " phar archive \"", path,
                     "\" to temporary file", head ? ", enable bz2 extension in php.ini" : "");
    return nullptr;
  }
  const bool is_zip = head.view().starts_with("PK\x03\x04") || head.view().starts_with("PK\x05\x06");
  archive->format = is_zip ? Format::Zip : is_tar_header(head) ? Format::Tar : Format::Phar;
  const auto read = is_zip ? read_zip : archive->format == Format::Tar ? read_tar : read_phar;
  if (!read(call, *archive, store, problem) || vm.failed()) return nullptr;
  if (!is_valid_alias(archive->alias)) {
    problem = concat("phar error: invalid alias \"", archive->alias, "\" in phar \"", path, "\"");
  } else if (!archive->is_data && archive->signature_kind == 0 &&
             setting_is_on(vm.settings.get("phar.require_hash").value_or("1"))) {
    problem = concat("phar \"", path, "\" does not have a signature");
  } else {
    return archive;
  }
  return nullptr;
}

bool save_archive(Call& call, Archive& archive, std::string& problem) {
  Vm& vm = call.vm();
  archive.is_modified = true;
  if (archive.is_buffering) return true;
  const auto is_granted = [&] { return vm.system.resolve(archive.path, FileAccess::Write) == archive.path; };
  struct stat old{};
  const bool exists = stat(archive.path.c_str(), &old) == 0;
  std::string partial;
  OwnedDescriptor file =
      is_granted() && (!exists || access(archive.path.c_str(), W_OK) == 0)
          ? make_temporary_file(vm, archive.path.substr(0, archive.path.rfind('/') + 1), ".phar", partial)
          : OwnedDescriptor();
  if (!file) {
    problem = concat("unable to open new phar for writing \"", archive.path, "\"");
    return false;
  }
  fchmod(file.get(), exists ? old.st_mode & 0777 : 0666 & ~current_umask(vm));
  Output output(vm, archive, file.get());
  (archive.format == Format::Phar  ? write_phar
   : archive.format == Format::Tar ? write_tar
                                   : write_zip)(archive, output);
  // Signing with a key may have run PHP code, and so the grant is checked again.
  if (!output.finish() || !is_granted() || rename(partial.c_str(), archive.path.c_str()) != 0) {
    unlink(partial.c_str());
    problem = output.problem.empty() ? concat("unable to write new phar \"", archive.path, "\"") : output.problem;
    return false;
  }
  forget_file_status(vm);
  fstat(file.get(), &archive.file);
  archive.is_modified = false;
  if (archive.compression != compression::none) return true;
  const StoreRef store = std::make_shared<Store>(std::move(file), output.position());
  for (const auto& [entry, offset] : output.places) entry->stored = {store, offset, entry->stored.size};
  archive.additions = nullptr;
  return true;
}

}  // namespace minphp::phar
