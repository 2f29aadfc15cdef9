// The C API: the host's functions, closures and sequences.
#include "embed/c/session.h"
#include "embed/core.h"
#include "embed/host_signature.h"

namespace minphp::api::c {
namespace {

// The host's `data`, which is released when its last owner goes.
class OwnedData {
 public:
  OwnedData(void* data, minphp_releaser release) : data_(data), release_(release) {}
  OwnedData(OwnedData&& other, Session& user) noexcept
      : data_(other.data_), release_(std::exchange(other.release_, nullptr)), user_(&user) {}
  OwnedData(const OwnedData&) = delete;
  OwnedData& operator=(const OwnedData&) = delete;
  ~OwnedData() {
    if (release_ == nullptr) return;
    const detail::Uncancellable uncancellable;
    std::optional<Session::During> during;
    if (user_ != nullptr) during.emplace(*user_, Session::Activity::Releasing);
    release_(data_);
  }

  [[nodiscard]] void* get() const { return data_; }

 private:
  void* data_;
  minphp_releaser release_;
  Session* user_ = nullptr;
};

class Callback {
 public:
  Callback(Session& user, minphp_host_function function, OwnedData&& data)
      : session(user), function_(required(function, "function")), data_(std::move(data), user) {}

  // Puts what it returns in `returned`. The status is MINPHP_OK, or MINPHP_DONE if it may end. It throws any error.
  minphp_status call(std::span<const minphp_value> arguments, Value& returned, bool may_end) const {
    const std::uint64_t errors_before = error_count;
    minphp_value result = session.null;
    const minphp_status status = function_(session.handle, data_.get(), arguments.data(), arguments.size(), &result);
    Session::Values::Entry* entry = session.values.find(result);
    if (entry != nullptr) {
      returned = entry->item.value;
      if (!entry->item.is_lent) session.values.remove(*entry);
    }
    if (status == MINPHP_DONE && may_end) return status;
    if (status != MINPHP_OK) throw Exception(error_of_callback(status, errors_before));
    if (entry != nullptr) return status;
    // The host has passed on what a minphp_new_ function gave, without a look.
    if (result == 0 && error_count != errors_before) throw Exception(error_of_callback(status, errors_before));
    refuse_handle("value", result);
  }

  Session& session;

 private:
  minphp_host_function function_;
  OwnedData data_;
};

// The engine reads the signature again, and refuses whatever else is wrong with it.
std::size_t count_parameters(std::string_view signature) {
  detail::Signature parts;
  if (!parts.read(signature) || !parts.has_list)
    refuse(concat("Cannot bind ", signature, ": the signature is malformed"));
  return parts.parameters.size();
}

class HostFunctionInC final : public detail::HostFunction {
 public:
  HostFunctionInC(Session& session, minphp_host_function function, OwnedData&& data, std::size_t parameter_count)
      : callback_(session, function, std::move(data)) {
    arity = parameter_count;
  }

  [[gnu::flatten]] detail::Slot invoke(const detail::Invocation& call) override {
    LentValues arguments(callback_.session, arity);
    for (std::size_t index = 0; index < arity; ++index) {
      arguments.add(detail::Borrowed(call.arguments[index], call.link).get());
    }
    Value returned;
    callback_.call(arguments.all(), returned, false);
    return detail::give(call.link, returned);
  }

  [[nodiscard]] std::vector<std::string> parameter_types() const override { return {arity, "mixed"}; }

 private:
  Callback callback_;
};

}  // namespace

extern "C" {

minphp_status minphp_define(minphp_engine engine, const char* signature, minphp_host_function function, void* data,
                            minphp_releaser release) {
  OwnedData owned(data, release);
  return in_engine(engine, [&](Session& session) {
    const std::size_t count = count_parameters(required(signature, "signature"));
    const std::shared_ptr<detail::HostFunction> bound =
        std::make_shared<HostFunctionInC>(session, function, std::move(owned), count);
    return status_of(session.open_engine().define(signature, bound));
  });
}

minphp_value minphp_new_closure(minphp_engine engine, std::size_t count, minphp_host_function function, void* data,
                                minphp_releaser release) {
  OwnedData owned(data, release);
  return new_value(engine, [&](Session& session) {
    return *detail::make_closure(
        session.engine, std::make_shared<HostFunctionInC>(session, function, std::move(owned), checked_count(count)));
  });
}

minphp_value minphp_new_sequence(minphp_engine engine, minphp_host_function next, void* data, minphp_releaser release) {
  OwnedData owned(data, release);
  return new_value(engine, [&](Session& session) {
    const auto callback = std::make_shared<Callback>(session, required(next, "next"), std::move(owned));
    return *session.engine.value(Sequence([callback] {
      Value item;
      const bool has_ended = callback->call({}, item, true) == MINPHP_DONE;
      return has_ended ? std::nullopt : std::optional(std::move(item));
    }));
  });
}

}  // extern "C"
}  // namespace minphp::api::c
