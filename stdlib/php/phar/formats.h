// Reading and writing the three formats
//
// A reader trusts nothing in the file: each length is checked against what is there before it is used. A writer puts
// its bytes into an Output, which signs them, compresses the whole if need be, and writes a new file beside the old.
#pragma once

#include <optional>

#include "stdlib/php/phar/archive.h"
#include "stdlib/php/phar/signature.h"
#include "stdlib/php/zlib/codec.h"

namespace minphp::phar {

using StoreRef = std::shared_ptr<const Store>;

class Output {
 public:
  Output(Vm& vm, Archive& archive, int descriptor);

  [[nodiscard]] std::uint64_t position() const { return position_; }
  [[nodiscard]] bool is_signed() const { return signer_.has_value(); }
  void write(std::string_view bytes);
  // The entry's bytes as they are stored.
  void write_entry(const EntryRef& entry);
  // For bytes that the signature covers, but that are written after it.
  void sign_also(std::string_view bytes);
  // The signature of all so far, which it notes in the archive.
  std::string sign();
  // The same as tar and zip keep it, in an entry.
  EntryRef signature_entry();
  bool finish();

  Vm& vm;
  std::string problem;                                     // the first
  std::vector<std::pair<EntryRef, std::uint64_t>> places;  // where each entry's bytes have gone

 private:
  void drain(int flush);

  Archive& archive_;
  int descriptor_;
  std::uint64_t position_ = 0;
  StringBuilder pending_;
  zlib::Codec codec_;
  std::optional<Signer> signer_;
};

// Each reader is false, with the reason in `problem`, if the file is malformed.
bool read_phar(Call& call, Archive& archive, const StoreRef& store, std::string& problem);
bool read_tar(Call& call, Archive& archive, const StoreRef& store, std::string& problem);
bool read_zip(Call& call, Archive& archive, const StoreRef& store, std::string& problem);
void write_phar(Archive& archive, Output& output);
void write_tar(Archive& archive, Output& output);
void write_zip(Archive& archive, Output& output);
// Whether these 512 bytes are a tar's header.
bool is_tar_header(std::string_view block);

// For tar and zip, which keep the stub, the alias and the signature in entries under ".phar".
EntryRef reserved_entry(Vm& vm, std::string name, const String& bytes);
std::vector<EntryRef> entries_with_stub_and_alias(Vm& vm, const Archive& archive);
// Takes the stub and the alias from such entries, and removes them all.
bool absorb_reserved_entries(Vm& vm, Archive& archive, std::string& problem);
bool check_signature_entry(Call& call, Archive& archive, Entry& entry, std::initializer_list<Slice> parts,
                           std::string& problem);

inline constexpr std::string_view halt_mark = "__HALT_COMPILER();";
String default_stub(Vm& vm, std::string_view index = "index.php", std::string_view web_index = "index.php");
inline bool is_valid_alias(std::string_view alias) {
  return alias.find_first_of("/\\:;\n\r") == std::string_view::npos;
}

// Null, with the reason in `problem`, on failure. `path` is real and granted.
ArchiveRef load_archive(Call& call, const std::string& path, std::string& problem);
// Writes the file, unless the archive is buffering. The old one stays if that fails.
bool save_archive(Call& call, Archive& archive, std::string& problem);

}  // namespace minphp::phar
