#include "stdlib/php/openssl/library.h"

#include <fcntl.h>

#include <deque>
#include <vector>

#include "stdlib/io/local_files.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/string_building.h"

namespace minphp::openssl {
namespace {

constexpr std::string_view file_scheme = "file://";

struct Errors final : PlainState<Errors> {
  static constexpr std::size_t capacity = 15;

  std::deque<unsigned long> codes;
};

// Finding an algorithm by its name takes longer than using it on a short text.
template <typename Algorithm, auto fetch, auto find_legacy, auto hold, auto release>
struct Algorithms final : LastingState {
  static constexpr std::size_t capacity = 16;
  using Held = Handle<Algorithm, release>;

  Held named(std::string_view name) {
    for (const auto& [known, algorithm] : recent) {
      if (known == name) return Held(hold(algorithm.get()) == 1 ? algorithm.get() : nullptr);
    }
    const std::string text(until_nul(name));
    ERR_set_mark();
    Held found(fetch(nullptr, text.c_str(), nullptr));
    // OpenSSL knows the sizes of those that only its legacy provider can run.
    if (!found) found.reset(const_cast<Algorithm*>(find_legacy(text.c_str())));
    if (!found) {
      ERR_clear_last_mark();
      return nullptr;
    }
    ERR_pop_to_mark();
    if (recent.size() == capacity) recent.erase(recent.begin());
    if (hold(found.get()) == 1) recent.emplace_back(text, Held(found.get()));
    return found;
  }

  std::vector<std::pair<std::string, Held>> recent;
};
using Ciphers = Algorithms<EVP_CIPHER, EVP_CIPHER_fetch, EVP_get_cipherbyname, EVP_CIPHER_up_ref, EVP_CIPHER_free>;
using Digests = Algorithms<EVP_MD, EVP_MD_fetch, EVP_get_digestbyname, EVP_MD_up_ref, EVP_MD_free>;

// Empty for a number that stands for none.
std::string_view name_for(const Value& choice, std::span<const std::string_view> names) {
  if (choice.is_string()) return choice.as_string();
  const auto number = static_cast<std::size_t>(choice.as_int());
  return number < names.size() ? names[number] : "";
}

void note_system_error() {
  const int error = errno;
  ERR_raise(ERR_LIB_SYS, error);
  ERR_raise(ERR_LIB_BIO, error == ENOENT ? BIO_R_NO_SUCH_FILE : ERR_R_SYS_LIB);
}

OwnedDescriptor open_granted(Call& call, std::size_t argument, std::string_view path, FileAccess access) {
  if (call.failed() || !path_argument(call, argument, path)) return OwnedDescriptor();
  if (path.starts_with(file_scheme)) path.remove_prefix(file_scheme.size());
  const std::optional<std::string> real = granted_path(call.vm(), path, access);
  const int flags = access == FileAccess::Read ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
  OwnedDescriptor file = real ? open_file(call.vm(), *real, flags | O_NONBLOCK) : OwnedDescriptor();
  if (!file) note_system_error();
  return file;
}

}  // namespace

void keep_errors(Vm& vm) {
  while (const unsigned long code = ERR_get_error()) {
    std::deque<unsigned long>& codes = vm.state<Errors>().codes;
    if (codes.size() == Errors::capacity) codes.pop_front();
    codes.push_back(code);
  }
}

unsigned long take_error(Vm& vm) {
  std::deque<unsigned long>& codes = vm.state<Errors>().codes;
  if (codes.empty()) return 0;
  const unsigned long code = codes.front();
  codes.pop_front();
  return code;
}

Cipher cipher_named(Vm& vm, std::string_view name) { return vm.state<Ciphers>().named(name); }
Digest digest_named(Vm& vm, std::string_view name) { return vm.state<Digests>().named(name); }

Cipher chosen_cipher(Vm& vm, const Value& choice) {
  constexpr std::array<std::string_view, 8> names{"rc2-40-cbc",   "rc2-cbc",     "rc2-64-cbc",  "des-cbc",
                                                  "des-ede3-cbc", "aes-128-cbc", "aes-192-cbc", "aes-256-cbc"};
  const std::string_view name = name_for(choice, names);
  return name.empty() ? nullptr : cipher_named(vm, name);
}

Digest chosen_digest(Vm& vm, const Value& choice) {
  constexpr std::array<std::string_view, 11> names{"",       "sha1",   "md5",    "md4",    "",         "",
                                                   "sha224", "sha256", "sha384", "sha512", "ripemd160"};
  const std::string_view name = name_for(choice, names);
  return name.empty() ? nullptr : digest_named(vm, name);
}

Bio reader_of(std::string_view bytes) {
  return Bio(BIO_new_mem_buf(bytes.empty() ? "" : bytes.data(), size_of(bytes)));
}

Bio new_writer() { return Bio(BIO_new(BIO_s_mem())); }

std::string_view written_to(const Bio& writer) {
  char* start = nullptr;
  const long size = BIO_get_mem_data(writer.get(), &start);
  return size > 0 ? std::string_view(start, static_cast<std::size_t>(size)) : "";
}

bool may_parse(Vm& vm, std::string_view bytes) {
  constexpr std::size_t growth = 4;
  return !vm.failed() && vm.heap.admit_scratch(growth * bytes.size()) && tick_bytes(vm, 64 * bytes.size());
}

int give_passphrase(char* space, int size, int /*is_writing*/, void* passphrase) {
  if (passphrase == nullptr) return -1;
  return static_cast<int>(static_cast<std::string_view*>(passphrase)->copy(space, static_cast<std::size_t>(size)));
}

String read_file(Call& call, std::size_t argument, std::string_view path) {
  constexpr std::size_t piece = 16 << 10;
  const OwnedDescriptor file = open_granted(call, argument, path, FileAccess::Read);
  if (!file) return {};
  StringBuilder contents(call.heap());
  for (char* space = contents.reserve(piece); space != nullptr; space = contents.reserve(piece)) {
    const ssize_t count = read(file.get(), space, piece);
    if (count == 0) return contents.finish();
    if (count < 0) note_system_error();
    if (count < 0 || !tick_bytes(call.vm(), piece)) break;
    contents.advance(static_cast<std::size_t>(count));
  }
  return {};
}

bool write_file(Call& call, std::size_t argument, std::string_view path, std::string_view bytes) {
  const OwnedDescriptor file = open_granted(call, argument, path, FileAccess::Write);
  while (file && !bytes.empty()) {
    const ssize_t count = write(file.get(), bytes.data(), bytes.size());
    if (count < 0) {
      note_system_error();
      return false;
    }
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return static_cast<bool>(file);
}

String text_or_file(Call& call, std::size_t argument, const String& text) {
  const bool is_path = text.size() > file_scheme.size() && text.view().starts_with(file_scheme);
  return is_path ? read_file(call, argument, text) : text;
}

bool deliver(Call& call, const Bio& writer, Reference& output) {
  return assign(call.vm(), output, call.string(written_to(writer)));
}

bool deliver(Call& call, const Bio& writer, std::string_view path) {
  if (write_file(call, 2, path, written_to(writer))) return true;
  const std::string folder = path.starts_with('/') ? "" : concat(call.vm().system.working_folder(), "/");
  return refuse(call, "Error opening file ", folder, path);
}

}  // namespace minphp::openssl
