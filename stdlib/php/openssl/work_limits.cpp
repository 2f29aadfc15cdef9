#include "stdlib/php/openssl/work_limits.h"

#include <openssl/pem.h>

namespace minphp::openssl {
namespace {

double count_in(const ASN1_INTEGER* number) {
  std::uint64_t count = 1;
  if (number != nullptr && ASN1_INTEGER_get_uint64(&count, number) != 1) count = UINT64_MAX;
  return static_cast<double>(count);
}

// Null if they are malformed.
template <typename Parameters, auto release>
Handle<Parameters, release> parameters_of(const X509_ALGOR* algorithm, const ASN1_ITEM* form) {
  return Handle<Parameters, release>(static_cast<Parameters*>(ASN1_TYPE_unpack_sequence(form, algorithm->parameter)));
}

// 0 for what OpenSSL will refuse itself.
double rounds_of(const X509_ALGOR* encryption) {
  if (OBJ_obj2nid(encryption->algorithm) != NID_pbes2) {
    const auto old_style = parameters_of<PBEPARAM, PBEPARAM_free>(encryption, ASN1_ITEM_rptr(PBEPARAM));
    return old_style ? count_in(old_style->iter) : 0;
  }
  const auto scheme = parameters_of<PBE2PARAM, PBE2PARAM_free>(encryption, ASN1_ITEM_rptr(PBE2PARAM));
  if (!scheme) return 0;
  if (OBJ_obj2nid(scheme->keyfunc->algorithm) == NID_id_scrypt) {
    const auto scrypt =
        parameters_of<SCRYPT_PARAMS, SCRYPT_PARAMS_free>(scheme->keyfunc, ASN1_ITEM_rptr(SCRYPT_PARAMS));
    if (!scrypt) return 0;
    return count_in(scrypt->costParameter) * count_in(scrypt->blockSize) * count_in(scrypt->parallelizationParameter);
  }
  const auto pbkdf2 = parameters_of<PBKDF2PARAM, PBKDF2PARAM_free>(scheme->keyfunc, ASN1_ITEM_rptr(PBKDF2PARAM));
  return pbkdf2 ? count_in(pbkdf2->iter) : 0;
}

}  // namespace

bool RoundBudget::take(double rounds) {
  left_ -= rounds;
  call_.vm().limits.end_budget();
  return left_ >= 0 || refuse(call_, "The password would take more than 10000000 rounds to check");
}

bool RoundBudget::spend(const ASN1_INTEGER* rounds) { return take(count_in(rounds)); }
bool RoundBudget::spend(const X509_ALGOR* encryption) { return take(rounds_of(encryption)); }

bool RoundBudget::spend(const X509_SIG* encrypted_key) {
  const X509_ALGOR* encryption = nullptr;
  X509_SIG_get0(encrypted_key, &encryption, nullptr);
  return spend(encryption);
}

bool has_usable_size(Call& call, long key_bytes) {
  return key_bytes <= most_key_bytes || refuse(call, "The key is longer than ", most_key_bits, " bits");
}

bool has_usable_keys(Call& call, std::string_view text) {
  const Bio reader = reader_of(text);
  RoundBudget budget(call);
  // A malformed block is passed over, as OpenSSL's own search for a key does.
  for (std::size_t left = SIZE_MAX; BIO_ctrl_pending(reader.get()) < left;) {
    left = BIO_ctrl_pending(reader.get());
    char* name = nullptr;
    char* header = nullptr;
    unsigned char* data = nullptr;
    long size = 0;
    ERR_set_mark();
    const bool is_block = PEM_read_bio(reader.get(), &name, &header, &data, &size) == 1;
    const std::array<Block<void>, 3> held{Block<void>(name), Block<void>(header), Block<void>(data)};
    const bool is_key = is_block && std::string_view(name).ends_with("KEY");
    const unsigned char* start = data;
    const Handle<X509_SIG, X509_SIG_free> encrypted(is_key ? d2i_X509_SIG(nullptr, &start, size) : nullptr);
    ERR_pop_to_mark();
    if (is_key && (!has_usable_size(call, size) || (encrypted && !budget.spend(encrypted.get())))) return false;
  }
  return true;
}

}  // namespace minphp::openssl
