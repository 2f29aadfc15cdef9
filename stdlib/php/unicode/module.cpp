// Normalizer, and the grapheme_ functions. PHP has them in intl, which minphp does not
// claim.
#include "base/utf8.h"
#include "stdlib/php/unicode/normalization.h"
#include "stdlib/support/valid_utf8.h"

namespace minphp {

extern const Builtins grapheme_builtins;

namespace {

using namespace unicode;

std::optional<Form> form_of(std::int64_t constant) {
  switch (constant) {
    case 4:
      return Form::Decomposed;
    case 8:
      return Form::CompatiblyDecomposed;
    case 16:
      return Form::Composed;
    case 32:
      return Form::CompatiblyComposed;
    case 48:
      return Form::CompatiblyFolded;
    default:
      return std::nullopt;
  }
}

String normal_form(Vm& vm, const String& text, Form form) {
  if (is_settled(vm, text, form)) return text;
  StringBuilder out(vm.heap, text.size() + (text.size() / 4) + 8);
  normalize(vm, text, form, out);
  return out.finish();
}

Result<Value> normalize_text(Call& call, const String& text, std::int64_t constant) {
  const auto form = form_of(constant);
  if (!form) return call.value_error(2, "must be a a valid normalization form");
  return is_utf8(call.vm(), text) ? Value(normal_form(call.vm(), text, *form)) : false;
}

Result<bool> is_normalized(Call& call, const String& text, std::int64_t constant) {
  const Value normal = normalize_text(call, text, constant).take();
  return normal.is_string() && normal.as_string() == text.view();
}

// The one step of a character's decomposition. utf8proc gives only the last, so this composes part of it again.
Value raw_decomposition(Call& call, const String& text, std::int64_t constant) {
  Vm& vm = call.vm();
  const auto form = form_of(constant);
  std::string_view rest = text;
  if (!form || text.empty() || utf8::take(rest) == utf8::malformed || !rest.empty()) return nullptr;
  const String whole = normal_form(vm, text, Form::Decomposed);
  const bool is_canonical = *form == Form::Decomposed || *form == Form::Composed;
  const String mapped = normal_form(vm, text, *form == Form::CompatiblyFolded ? *form : Form::CompatiblyComposed);
  if (*form == Form::CompatiblyFolded && mapped != text.view()) return mapped;
  if (whole == text.view()) return is_canonical || mapped == text.view() ? Value(nullptr) : mapped;
  const String composed = normal_form(vm, text, Form::Composed);
  if (composed != text.view() && utf8::walk(composed).characters == 1) return composed;
  const std::size_t last = utf8::walk(whole, utf8::walk(whole).characters - 1).bytes;
  String step = normal_form(vm, call.string(whole.view().substr(0, last)), Form::Composed);
  step.append(call.heap(), whole.view().substr(last));
  return step;
}

#define MINPHP_FORM "(string $string, int $form = Normalizer::FORM_C): "
constexpr auto functions =
    builtin_table(builtin<normalize_text>("normalizer_normalize" MINPHP_FORM "string|false"),
                  builtin<is_normalized>("normalizer_is_normalized" MINPHP_FORM "bool"),
                  builtin<raw_decomposition>("normalizer_get_raw_decomposition" MINPHP_FORM "?string"));

constexpr auto members = builtin_table(
    member("const int FORM_D = 4"), member("const int NFD = 4"), member("const int FORM_KD = 8"),
    member("const int NFKD = 8"), member("const int FORM_C = 16"), member("const int NFC = 16"),
    member("const int FORM_KC = 32"), member("const int NFKC = 32"), member("const int FORM_KC_CF = 48"),
    member("const int NFKC_CF = 48"), builtin<normalize_text>("static normalize" MINPHP_FORM "tentative string|false"),
    builtin<is_normalized>("static isNormalized" MINPHP_FORM "tentative bool"),
    builtin<raw_decomposition>("static getRawDecomposition" MINPHP_FORM "tentative ?string"));
#undef MINPHP_FORM

constexpr auto classes = builtin_table(builtin_class("class Normalizer", members));
constexpr Builtins normalizer_builtins{.functions = functions, .classes = classes};
constexpr std::array parts{&normalizer_builtins, &grapheme_builtins};

}  // namespace

extern constexpr Module unicode_module{"minphp", parts};

}  // namespace minphp
