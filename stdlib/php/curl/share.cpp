// Handles through which transfers share cookies, names, TLS sessions and connections.
#include <map>

#include "stdlib/php/curl/library.h"

namespace minphp::curl {
namespace {

std::shared_ptr<CURLSH> make_share(Vm& vm) {
  const InLibrary scope(vm);
  return {curl_share_init(), curl_share_cleanup};
}

struct Share : HandleState {
  static constexpr std::string_view refuses_new =
      "Cannot directly construct CurlShareHandle, use curl_share_init() instead";

  using HandleState::HandleState;
  ~Share() override {
    const InLibrary scope(vm);
    handle.reset();
  }

  std::shared_ptr<CURLSH> handle;
  CURLSHcode error = CURLSHE_OK;
};

struct PersistentShare final : Share {
  static constexpr std::string_view refuses_new =
      "Cannot directly construct CurlSharePersistentHandle, use curl_share_init_persistent() instead";

  using Share::Share;
};

// They last as long as the engine, through its checkpoints.
struct PersistentShares final : LastingState {
  std::map<unsigned, std::shared_ptr<CURLSH>> by_kinds;  // each kind of data is a bit
};

Result<ObjectRef> init(Call& call) {
  ObjectRef object = instantiate(call.vm(), "CurlShareHandle");
  if (!object) return Failed{};
  object->state<Share>().handle = make_share(call.vm());
  return object;
}

Result<ObjectRef> init_persistent(Call& call, const Array& options) {
  Vm& vm = call.vm();
  if (options.empty()) return call.value_error(1, "must not be empty");
  unsigned kinds = 0;
  for (const auto [key, option] : options) {
    Value kind = option.dereferenced();
    if (!kind.is_int() && (!kind.is_scalar() || !coerce_scalar(vm, kind, type_mask::integer))) {
      return call.type_error(1, "must contain only int values, ", value_name(kind), " given");
    }
    if (kind.as_int() == CURL_LOCK_DATA_COOKIE) {
      return call.value_error(
          1, "must not contain CURL_LOCK_DATA_COOKIE because sharing cookies across PHP requests is unsafe");
    }
    if (kind.as_int() < CURL_LOCK_DATA_DNS || kind.as_int() > CURL_LOCK_DATA_PSL) {
      return call.value_error(1, "must contain only CURL_LOCK_DATA_* constants");
    }
    kinds |= 1U << kind.as_int();
  }
  ObjectRef object = instantiate(vm, "CurlSharePersistentHandle");
  if (!object) return Failed{};
  std::shared_ptr<CURLSH>& handle = vm.state<PersistentShares>().by_kinds[kinds];
  const bool is_new = !handle;
  if (is_new) handle = make_share(vm);
  const InLibrary scope(vm);
  Array listed(vm.heap);
  for (int kind = CURL_LOCK_DATA_DNS; kind <= CURL_LOCK_DATA_PSL; ++kind) {
    if ((kinds & (1U << kind)) == 0) continue;
    if (is_new) curl_share_setopt(handle.get(), CURLSHOPT_SHARE, kind);
    listed->append(kind);
  }
  object->state<PersistentShare>().handle = handle;
  object->slot(0) = std::move(listed);
  return object;
}

Result<bool> set_option(Call& call, Object& object, std::int64_t option, const Value& value) {
  auto& share = object.state<Share>();
  if (option != CURLSHOPT_SHARE && option != CURLSHOPT_UNSHARE) {
    share.error = CURLSHE_BAD_OPTION;
    return call.value_error(2, "is not a valid cURL share option");
  }
  const std::int64_t kind = to_int(call.vm(), value);
  const InLibrary scope(call.vm());
  share.error = kind < 0 || kind >= CURL_LOCK_DATA_LAST
                    ? CURLSHE_BAD_OPTION
                    : curl_share_setopt(share.handle.get(), static_cast<CURLSHoption>(option), static_cast<int>(kind));
  return share.error == CURLSHE_OK;
}

std::int64_t error_number(Call& /*call*/, Object& object) { return object.state<Share>().error; }
void close(Call& /*call*/, Object& /*object*/) {}

constexpr auto persistent_members = builtin_table(member("public readonly array $options"));

constexpr auto classes = builtin_table(
    builtin_class<Share>("final class CurlShareHandle; unserializable sealed"),
    builtin_class<PersistentShare>("final class CurlSharePersistentHandle; unserializable sealed", persistent_members));

constexpr auto functions = builtin_table(
    builtin<init>("curl_share_init(): CurlShareHandle"),
    builtin<init_persistent>("curl_share_init_persistent(array $share_options): CurlSharePersistentHandle"),
    builtin<set_option>("curl_share_setopt(CurlShareHandle $share_handle, int $option, mixed $value): bool"),
    builtin<error_number>("curl_share_errno(CurlShareHandle $share_handle): int"),
    builtin<close>("curl_share_close(CurlShareHandle $share_handle): void deprecated since 8.5, as it has no effect "
                   "since PHP 8.0"));

}  // namespace

std::shared_ptr<CURLSH> share_in(const Value& value) {
  if (!value.is_object()) return nullptr;
  const Share* share = state_if<Share>(value.as_object());
  if (share == nullptr) share = state_if<PersistentShare>(value.as_object());
  return share != nullptr ? share->handle : nullptr;
}

extern constexpr Builtins share_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::curl
