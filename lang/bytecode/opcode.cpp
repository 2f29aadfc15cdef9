#include "lang/bytecode/opcode.h"

namespace minphp {
namespace {

// The opcodes by a small number that `key_of` finds in their rows; it gives nothing for a row that is to be left out.
template <typename KeyOf>
consteval std::array<std::optional<Op>, 256> index_by(KeyOf key_of) {
  std::array<std::optional<Op>, 256> index{};
  for (std::size_t number = 0; number < op_table.size(); ++number) {
    const std::optional<std::size_t> key = key_of(op_table[number]);
    if (!key) continue;
    if (index.at(*key)) throw "two rows of opcodes.def stand for the same thing";
    index.at(*key) = std::optional(static_cast<Op>(number));
  }
  return index;
}

constexpr std::size_t operator_key(BinaryOperator operation, bool with_constant) {
  return (2 * static_cast<std::size_t>(operation)) + (with_constant ? 1 : 0);
}

constexpr auto by_operator = index_by([](const OpInfo& info) -> std::optional<std::size_t> {
  if (info.family != OpFamily::Arithmetic && info.family != OpFamily::Comparison) return std::nullopt;
  return operator_key(info.operation, info.types[2] == OperandType::Literal);
});

constexpr auto by_intrinsic = index_by([](const OpInfo& info) -> std::optional<std::size_t> {
  if (info.intrinsic == Intrinsic::None) return std::nullopt;
  return static_cast<std::size_t>(info.intrinsic);
});

}  // namespace

std::optional<Op> find_op(OpFamily family, BinaryOperator operation, bool with_constant) {
  const std::optional<Op> op = by_operator[operator_key(operation, with_constant)];
  return op && info_of(*op).family == family ? op : std::nullopt;
}

std::optional<Op> find_op(Intrinsic intrinsic, std::size_t argument_count) {
  const std::optional<Op> op = by_intrinsic[static_cast<std::size_t>(intrinsic)];
  return op && info_of(*op).argument_count == argument_count ? op : std::nullopt;
}

}  // namespace minphp
