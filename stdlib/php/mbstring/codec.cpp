#include "stdlib/php/mbstring/codec.h"

namespace minphp::mbstring {

bool decode(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer) {
  if (!tick_for_text(vm, text.size())) return true;
  const Scheme scheme = scheme_of(encoding);
  if (scheme == Scheme::Utf7) return decode_utf7(text, encoding, consumer);
  if (scheme == Scheme::Shifting) return decode_shifting(vm, text, encoding, consumer);
  if (is_transfer(encoding)) {
    decode_transfer(vm, text, encoding, consumer);
  } else if (scheme >= Scheme::SingleByte) {
    decode_by_table(vm, text, encoding, consumer);
  } else {
    decode_unicode(text, encoding, consumer);
  }
  return true;
}

std::unique_ptr<Encoder> Encoder::make(Vm& vm, Encoding encoding, Substitution substitution, StringBuilder& out) {
  const Destination destination{vm, encoding, substitution, out};
  const Scheme scheme = scheme_of(encoding);
  if (scheme == Scheme::Utf7) return utf7_encoder(destination);
  if (scheme == Scheme::Shifting) return shifting_encoder(destination);
  if (is_transfer(encoding)) return transfer_encoder(destination);
  return scheme >= Scheme::SingleByte ? table_encoder(destination) : unicode_encoder(destination);
}

}  // namespace minphp::mbstring
