// The C API: making and reading values, their elements and properties, and globals.
#include "embed/c/session.h"

namespace minphp::api::c {
namespace {

static_assert(MINPHP_NULL == int(Value::Type::Null) && MINPHP_BOOL == int(Value::Type::Bool) &&
              MINPHP_INT == int(Value::Type::Int) && MINPHP_FLOAT == int(Value::Type::Float) &&
              MINPHP_STRING == int(Value::Type::String) && MINPHP_ARRAY == int(Value::Type::Array) &&
              MINPHP_OBJECT == int(Value::Type::Object) && MINPHP_RESOURCE == int(Value::Type::Resource));

// It borrows the value's text.
Key key_in(const Value& key) {
  if (key.type() == Value::Type::Int) return *key.as<std::int64_t>();
  if (key.type() != Value::Type::String) throw Exception(wrong_type("int|string", key));
  return *key.as<std::string_view>();
}

minphp_status get(Session& session, minphp_value container, Key key, minphp_value* result) {
  return session.give(session.pin(container)->value.get(key), result);
}

minphp_status set(Session& session, minphp_value container, Key key, minphp_value value) {
  Value element = session.value(value);
  return status_of(session.pin(container)->value.set(key, std::move(element)));
}

}  // namespace

extern "C" {

[[gnu::flatten]] minphp_value minphp_new_null(minphp_engine engine) {
  return new_value(engine, [](Session& /*session*/) { return Value(); });
}

[[gnu::flatten]] minphp_value minphp_new_bool(minphp_engine engine, int truth) {
  return new_value(engine, [&](Session& /*session*/) { return Value(truth != 0); });
}

[[gnu::flatten]] minphp_value minphp_new_int(minphp_engine engine, std::int64_t number) {
  return new_value(engine, [&](Session& /*session*/) { return Value(number); });
}

[[gnu::flatten]] minphp_value minphp_new_float(minphp_engine engine, double number) {
  return new_value(engine, [&](Session& /*session*/) { return Value(number); });
}

minphp_value minphp_new_string(minphp_engine engine, const char* bytes, std::size_t size) {
  return new_value(engine, [&](Session& session) { return *session.engine.value(bytes_at(bytes, size, "bytes")); });
}

minphp_value minphp_new_array(minphp_engine engine) {
  return new_value(engine, [](Session& session) { return *session.engine.array(); });
}

minphp_value minphp_new_copy(minphp_engine engine, minphp_value value) {
  return new_value(engine, [&](Session& session) { return session.value(value); });
}

// Not in_engine(), which refuses a releaser.
[[gnu::flatten]] minphp_status minphp_free(minphp_engine engine, minphp_value value) {
  return guarded([&] {
    Session& session = session_of(engine);
    Session::Values::Entry& entry = session.entry(value);
    if (entry.item.is_lent) refuse("The value is lent to a callback, and cannot be freed");
    const Session::During during(session, Session::Activity::Running);
    session.values.remove(entry);
  });
}

minphp_status minphp_type(minphp_engine engine, minphp_value value, int* type) {
  return in_engine(engine, [&](Session& session) { *required(type, "type") = int(session.value(value).type()); });
}

minphp_status minphp_type_name(minphp_engine engine, minphp_value value, minphp_value* result) {
  return in_engine(engine, [&](Session& session) {
    return session.give(session.engine.value(session.value(value).type_name()), result);
  });
}

[[gnu::flatten]] minphp_status minphp_to_bool(minphp_engine engine, minphp_value value, int* truth) {
  return in_engine(engine, [&](Session& session) { return write_to(truth, "truth", session.value(value).as<bool>()); });
}

[[gnu::flatten]] minphp_status minphp_to_int(minphp_engine engine, minphp_value value, std::int64_t* number) {
  return in_engine(
      engine, [&](Session& session) { return write_to(number, "number", session.value(value).as<std::int64_t>()); });
}

[[gnu::flatten]] minphp_status minphp_to_float(minphp_engine engine, minphp_value value, double* number) {
  return in_engine(engine,
                   [&](Session& session) { return write_to(number, "number", session.value(value).as<double>()); });
}

minphp_status minphp_to_string(minphp_engine engine, minphp_value value, const char** bytes, std::size_t* size) {
  return in_engine(engine, [&](Session& session) -> minphp_status {
    required(bytes, "bytes");
    const Result<std::string_view> text = session.value(value).as<std::string_view>();
    if (!text) return fail(text.error());
    if (size != nullptr) {
      *size = text->size();
    } else if (!is_whole_in_c(*text)) {
      return fail(detail::unfit("must not contain any null bytes").error());
    }
    *bytes = text->data();
    return MINPHP_OK;
  });
}

minphp_status minphp_size(minphp_engine engine, minphp_value value, std::size_t* size) {
  return in_engine(engine, [&](Session& session) -> minphp_status {
    const Value& sized = session.value(value);
    if (sized.type() != Value::Type::Array && sized.type() != Value::Type::String) {
      return fail(wrong_type("array|string", sized));
    }
    *required(size, "size") = sized.size();
    return MINPHP_OK;
  });
}

minphp_status minphp_get(minphp_engine engine, minphp_value container, minphp_value key, minphp_value* result) {
  return in_engine(engine,
                   [&](Session& session) { return get(session, container, key_in(session.pin(key)->value), result); });
}

minphp_status minphp_get_name(minphp_engine engine, minphp_value container, const char* name, minphp_value* result) {
  return in_engine(engine, [&](Session& session) { return get(session, container, required(name, "name"), result); });
}

minphp_status minphp_get_index(minphp_engine engine, minphp_value container, std::int64_t index, minphp_value* result) {
  return in_engine(engine, [&](Session& session) { return get(session, container, index, result); });
}

minphp_status minphp_set(minphp_engine engine, minphp_value container, minphp_value key, minphp_value value) {
  return in_engine(engine,
                   [&](Session& session) { return set(session, container, key_in(session.pin(key)->value), value); });
}

minphp_status minphp_set_name(minphp_engine engine, minphp_value container, const char* name, minphp_value value) {
  return in_engine(engine, [&](Session& session) { return set(session, container, required(name, "name"), value); });
}

minphp_status minphp_set_index(minphp_engine engine, minphp_value container, std::int64_t index, minphp_value value) {
  return in_engine(engine, [&](Session& session) { return set(session, container, index, value); });
}

minphp_status minphp_append(minphp_engine engine, minphp_value array, minphp_value value) {
  return in_engine(engine, [&](Session& session) {
    Value element = session.value(value);
    return status_of(session.pin(array)->value.append(std::move(element)));
  });
}

minphp_status minphp_for_each(minphp_engine engine, minphp_value container, minphp_visitor visitor, void* data) {
  return in_engine(engine, [&](Session& session) -> minphp_status {
    required(visitor, "visitor");
    minphp_status status = MINPHP_OK;
    const Result<void> walked = session.pin(container)->value.for_each([&](const Value& key, const Value& value) {
      LentValues lent(session, 2);
      const std::uint64_t errors_before = error_count;
      status = visitor(engine, data, lent.add(key), lent.add(value));
      // Only an error ends the walk.
      return status == MINPHP_OK ? Result<void>() : error_of_callback(status, errors_before);
    });
    const bool was_stopped = status == MINPHP_DONE && walked.error().kind == Error::Kind::Usage;
    return was_stopped ? MINPHP_OK : status_of(walked);
  });
}

minphp_status minphp_get_global(minphp_engine engine, const char* name, minphp_value* result) {
  return in_engine(engine,
                   [&](Session& session) { return session.give(session.engine.get(required(name, "name")), result); });
}

minphp_status minphp_set_global(minphp_engine engine, const char* name, minphp_value value) {
  return in_engine(engine, [&](Session& session) {
    return status_of(session.engine.set(required(name, "name"), Value(session.value(value))));
  });
}

minphp_status minphp_define_constant(minphp_engine engine, const char* name, minphp_value value) {
  return in_engine(engine, [&](Session& session) {
    return status_of(session.engine.define_constant(required(name, "name"), Value(session.value(value))));
  });
}

}  // extern "C"
}  // namespace minphp::api::c
