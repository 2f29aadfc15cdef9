// The C API: calls into a script, and its generators.
#include "embed/c/session.h"

namespace minphp::api::c {
namespace {

Result<Value> call(Session& session, minphp_value callable, detail::Values arguments) {
  const Session::Values::Pin held = session.pin(callable);
  if (held->function == nullptr) {
    // What a name means may change, and so may an array.
    if (held->value.type() != Value::Type::Object) return held->value.call(arguments);
    held->function = std::make_unique<Function>(*held->value.as<Function>());
  }
  return held->function->call(arguments);
}

// `step` takes the session and the generator.
template <typename Step>
minphp_status with_generator(minphp_engine engine, minphp_value generator, Step step) {
  return in_engine(engine, [&](Session& session) {
    Generator<> stepped = *session.value(generator).as<Generator<>>();
    return step(session, stepped);
  });
}

Result<Value> or_null(Result<std::optional<Value>> yielded) {
  if (!yielded) return std::move(yielded).failure();
  return yielded->value_or(Value());
}

}  // namespace

extern "C" {

minphp_status minphp_call_name(minphp_engine engine, const char* name, const minphp_value* arguments, std::size_t count,
                               minphp_value* result) {
  return in_engine(engine, [&](Session& session) {
    const GivenArguments given(session, arguments, count);
    return session.give(session.engine.call(required(name, "name"), given.all()), result);
  });
}

minphp_status minphp_find_function(minphp_engine engine, const char* name, minphp_value* result) {
  return in_engine(engine, [&](Session& session) -> minphp_status {
    Value callable = *session.engine.value(required(name, "name"));
    Result<Function> function = callable.as<Function>();
    if (!function || result == nullptr) return status_of(function);
    auto found = std::make_unique<Function>(std::move(*function));
    Session::Values::Entry& entry = session.hold(std::move(callable));
    entry.item.function = std::move(found);
    *result = handle_of(entry);
    return MINPHP_OK;
  });
}

[[gnu::flatten]] minphp_status minphp_call(minphp_engine engine, minphp_value callable, const minphp_value* arguments,
                                           std::size_t count, minphp_value* result) {
  return in_engine(engine, [&](Session& session) {
    const GivenArguments given(session, arguments, count);
    return session.give(call(session, callable, given.all()), result);
  });
}

minphp_status minphp_call_method(minphp_engine engine, minphp_value object, const char* name,
                                 const minphp_value* arguments, std::size_t count, minphp_value* result) {
  return in_engine(engine, [&](Session& session) {
    const GivenArguments given(session, arguments, count);
    return session.give(session.pin(object)->value.call_method(required(name, "name"), given.all()), result);
  });
}

minphp_status minphp_create(minphp_engine engine, const char* class_name, const minphp_value* arguments,
                            std::size_t count, minphp_value* result) {
  return in_engine(engine, [&](Session& session) {
    const GivenArguments given(session, arguments, count);
    return session.give(session.engine.create(required(class_name, "class_name"), given.all()), result);
  });
}

minphp_status minphp_generator_valid(minphp_engine engine, minphp_value generator, int* truth) {
  return with_generator(engine, generator, [&](Session& /*session*/, Generator<>& stepped) -> minphp_status {
    required(truth, "truth");
    const bool is_valid = stepped.valid();
    if (stepped.error() != nullptr) return fail(*stepped.error());
    *truth = is_valid ? 1 : 0;
    return MINPHP_OK;
  });
}

minphp_status minphp_generator_current(minphp_engine engine, minphp_value generator, minphp_value* result) {
  return with_generator(engine, generator, [&](Session& session, Generator<>& stepped) {
    return session.give(stepped.current(), result);
  });
}

minphp_status minphp_generator_key(minphp_engine engine, minphp_value generator, minphp_value* result) {
  return with_generator(engine, generator,
                        [&](Session& session, Generator<>& stepped) { return session.give(stepped.key(), result); });
}

minphp_status minphp_generator_next(minphp_engine engine, minphp_value generator) {
  return with_generator(engine, generator,
                        [](Session& /*session*/, Generator<>& stepped) { return status_of(stepped.next()); });
}

minphp_status minphp_generator_send(minphp_engine engine, minphp_value generator, minphp_value value,
                                    minphp_value* result) {
  return with_generator(engine, generator, [&](Session& session, Generator<>& stepped) {
    return session.give(or_null(stepped.send(Value(session.value(value)))), result);
  });
}

minphp_status minphp_generator_throw(minphp_engine engine, minphp_value generator, const char* class_name,
                                     const char* message, std::int64_t code, minphp_value* result) {
  return with_generator(engine, generator, [&](Session& session, Generator<>& stepped) {
    const Error error(required(class_name, "class_name"), required(message, "message"), code);
    return session.give(or_null(stepped.throw_error(error)), result);
  });
}

minphp_status minphp_generator_return(minphp_engine engine, minphp_value generator, minphp_value* result) {
  return with_generator(engine, generator, [&](Session& session, Generator<>& stepped) {
    return session.give(stepped.get_return(), result);
  });
}

}  // extern "C"
}  // namespace minphp::api::c
