// OpenSSL, as the files of this module use it
//
// OpenSSL keeps a queue of errors for each thread, and several engines may take turns on one thread. So every function
// of the module is listed through row<>(), which moves what the call has left there to the engine's own queue.
//
// OpenSSL is never given a script's path to open, nor a chance to ask for a password at the terminal. Files are read
// and written here, within the host's grants, and pass through memory.
#pragma once

#include <openssl/bn.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <climits>
#include <optional>
#include <string_view>

#include "stdlib/servers/tls/openssl.h"
#include "vm/sdk/builtin.h"

namespace minphp::openssl {

using tls::Handle;
using Bio = Handle<BIO, BIO_free_all>;
using BigNumber = Handle<BIGNUM, BN_clear_free>;
using Cipher = Handle<EVP_CIPHER, EVP_CIPHER_free>;
using Digest = Handle<EVP_MD, EVP_MD_free>;
using DigestContext = Handle<EVP_MD_CTX, EVP_MD_CTX_free>;
using KeyContext = Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;
using KeyHandle = Handle<EVP_PKEY, EVP_PKEY_free>;

inline void free_block(void* block) { OPENSSL_free(block); }
template <typename T>
using Block = Handle<T, free_block>;

inline const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
inline unsigned char* space_in(const String& unique) { return reinterpret_cast<unsigned char*>(unique->data()); }
// No string is longer than an int can count.
inline int size_of(std::string_view text) { return static_cast<int>(text.size()); }
inline std::string_view text_of(const unsigned char* bytes, std::size_t size) {
  return {bytes != nullptr ? reinterpret_cast<const char*>(bytes) : "", size};
}
inline std::string_view text_of(const ASN1_STRING* string) {
  return text_of(ASN1_STRING_get0_data(string), static_cast<std::size_t>(ASN1_STRING_length(string)));
}
// For a string from String::uninitialized(), once it is known how much of it was needed.
inline String cut_to(String unique, std::size_t size) {
  unique->set_size(size);
  return unique;
}

// Errors

void keep_errors(Vm& vm);
// The oldest that the engine has kept, or 0.
unsigned long take_error(Vm& vm);

template <auto function, typename Type = decltype(function)>
struct KeepingErrors;

template <auto function, typename Returned, typename... Parameters>
struct KeepingErrors<function, Returned (*)(Call&, Parameters...)> {
  static Returned run(Call& call, Parameters... arguments) {
    if (ERR_peek_error() != 0) ERR_clear_error();
    Returned result = function(call, std::forward<Parameters>(arguments)...);
    keep_errors(call.vm());
    return result;
  }
};

template <auto function>
consteval Builtin row(std::string_view signature) {
  return builtin<&KeepingErrors<function>::run>(signature);
}

// Warns, and gives what most functions then return.
template <typename... Pieces>
bool refuse(Call& call, const Pieces&... message) {
  keep_errors(call.vm());
  if (!call.failed()) call.warning(message...);
  return false;
}

// Algorithms. Each is null if there is no such one.

Cipher cipher_named(Vm& vm, std::string_view name);
Digest digest_named(Vm& vm, std::string_view name);
// By an OPENSSL_CIPHER_ or OPENSSL_ALGO_ constant, or else by a name.
Cipher chosen_cipher(Vm& vm, const Value& choice);
Digest chosen_digest(Vm& vm, const Value& choice);

// Memory and files

// It borrows the bytes.
Bio reader_of(std::string_view bytes);
Bio new_writer();
std::string_view written_to(const Bio& writer);
// Whether the limits let OpenSSL take so many bytes apart, which needs several times their size.
bool may_parse(Vm& vm, std::string_view bytes);
// A callback for a password. `passphrase` points to a string_view, or is null.
int give_passphrase(char* space, int size, int is_writing, void* passphrase);

// `argument` is the number of the one that has the path. "file://" may come before that.
// Null if the file cannot be read, with the reason in the queue of errors.
String read_file(Call& call, std::size_t argument, std::string_view path);
bool write_file(Call& call, std::size_t argument, std::string_view path, std::string_view bytes);
// The text itself, or the contents of the file that it names after "file://".
String text_or_file(Call& call, std::size_t argument, const String& text);
// What has been written goes to a variable, or to the file that is the second argument.
bool deliver(Call& call, const Bio& writer, Reference& output);
bool deliver(Call& call, const Bio& writer, std::string_view path);

}  // namespace minphp::openssl
