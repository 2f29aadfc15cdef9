// The classes that stand for BSON's own types, and the exceptions. All their state is in public properties.
#pragma once

#include <bson/bson.h>

#include <optional>

#include "vm/sdk/builtin.h"

namespace minphp::mongodb {

// With its properties in order of declaration. Null on failure.
ObjectRef make_typed(Vm& vm, std::string_view builtin_class, std::initializer_list<Value> properties);
ObjectRef make_id(Vm& vm, const bson_oid_t& id);
ObjectRef make_new_id(Vm& vm);
// Nothing, with an exception, if a script has spoilt the MongoId.
std::optional<bson_oid_t> id_of(Vm& vm, Object& id);

// Each does nothing if something is pending already. `reply` is for getDocument().
Failed throw_mongo(Vm& vm, std::string_view builtin_class, std::string_view message, std::int64_t code,
                   const Array* reply = nullptr);
template <typename... Pieces>
Failed refuse(Vm& vm, std::int64_t code, const Pieces&... message) {
  return throw_mongo(vm, "MongoException", concat(message...), code);
}

// The legacy driver's codes.
enum ErrorCode : std::uint8_t {
  BadKey = 1,
  BadName = 2,
  TooLarge = 3,
  ConnectionLost = 3,
  BadOption = 6,
  UnknownType = 7,
  NotUtf8 = 12,
  BadId = 19,
  CannotConnect = 71,
  TimedOut = 80,
};

}  // namespace minphp::mongodb
