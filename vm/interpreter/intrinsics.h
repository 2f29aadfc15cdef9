// The built-ins that have an instruction of their own, and so need no frame in their usual cases.
#pragma once

#include "lang/bytecode/opcode.h"
#include "vm/model/function.h"

namespace minphp {

struct Intrinsic {
  std::string_view name;
  Op op;
  std::uint8_t argument_count = 1;
  TypeMask types = 0;
};

inline const Intrinsic* find_intrinsic(const Function& function, std::uint32_t argument_count) {
  static constexpr Intrinsic intrinsics[] = {
      {"strlen", Op::CallStrlen},
      {"count", Op::CallCount},
      {"ord", Op::CallOrd},
      {"chr", Op::CallChr},
      {"intdiv", Op::CallIntdiv, 2},
      {"abs", Op::CallAbs},
      {"sqrt", Op::CallSqrt},
      {"min", Op::CallMin, 2},
      {"max", Op::CallMax, 2},
      {"is_int", Op::CallIsType, 1, type_mask::integer},
      {"is_float", Op::CallIsType, 1, type_mask::real},
      {"is_string", Op::CallIsType, 1, type_mask::string},
      {"is_array", Op::CallIsType, 1, type_mask::array},
      {"is_bool", Op::CallIsType, 1, type_mask::boolean},
      {"is_null", Op::CallIsType, 1, type_mask::null},
      {"is_object", Op::CallIsType, 1, type_mask::object},
      {"is_scalar", Op::CallIsType, 1, type_mask::scalar},
  };
  if (!function.is_builtin() || function.scope != nullptr) return nullptr;
  for (const Intrinsic& intrinsic : intrinsics) {
    if (function.code->name == intrinsic.name && argument_count == intrinsic.argument_count) return &intrinsic;
  }
  return nullptr;
}

}  // namespace minphp
