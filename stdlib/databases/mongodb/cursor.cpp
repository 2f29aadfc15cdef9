// MongoCursor: a query that runs when its first result is asked for.
#include <algorithm>

#include "stdlib/databases/mongodb/scope.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {
namespace {

struct Cursor final : BuiltinState {
  static constexpr std::string_view refuses_new = "Use MongoCollection::find() to make a cursor";

  void trace(Tracer& tracer) const override {
    tracer(query);
    tracer(clauses);
    tracer(current);
  }

  Scope scope;
  Value query;
  Array clauses;  // fields of the command that are documents
  std::int64_t limit = 0;
  std::int64_t skip = 0;
  std::int64_t batch_size = 0;
  std::int64_t most_milliseconds = 0;
  Timeout timeout;

  std::unique_ptr<Results> results;  // null until the query has run
  Value current = nullptr;
  std::int64_t position = -1;
  bool is_in_use = false;
};

std::int64_t magnitude(std::int64_t number) { return std::abs(std::max(number, -INT64_MAX)); }

Document find_command(Vm& vm, const Cursor& cursor) {
  Document command = cursor.scope.command(vm, "find");
  command.add_document("filter", cursor.query);
  for (const auto [name, clause] : cursor.clauses) {
    if (clause.is_string()) {
      command.add(name.as_string()->view(), clause);
    } else {
      command.add_document(name.as_string()->view(), clause);
    }
  }
  if (cursor.limit != 0) command.add("limit", magnitude(cursor.limit));
  if (cursor.limit < 0 || cursor.batch_size < 0) command.add("singleBatch", true);
  if (cursor.skip != 0) command.add("skip", cursor.skip);
  if (cursor.batch_size != 0) command.add("batchSize", magnitude(cursor.batch_size));
  if (cursor.most_milliseconds != 0) command.add("maxTimeMS", cursor.most_milliseconds);
  return command;
}

// Null, with an Error, while another coroutine waits in one of its methods.
Cursor* idle_cursor(Call& call) {
  auto& cursor = call.state<Cursor>();
  if (!cursor.is_in_use) return &cursor;
  call.vm().throw_error("The MongoCursor is in use by another coroutine");
  return nullptr;
}

// Runs `step` once the query has.
template <typename Step>
Value with_results(Call& call, Step step) {
  Cursor* cursor = idle_cursor(call);
  if (cursor == nullptr) return {};
  cursor->is_in_use = true;
  if (!cursor->results) {
    const Document command = find_command(call.vm(), *cursor);
    cursor->results = std::make_unique<Results>(call.vm(), cursor->scope);
    cursor->results->timeout = cursor->timeout;
    if (cursor->batch_size > 0) cursor->results->batch_size = cursor->batch_size;
    if (!cursor->results->start(call, command)) cursor->results = nullptr;
  }
  Value result = cursor->results ? Value(step(*cursor)) : Value();
  cursor->is_in_use = false;
  return result;
}

Value next(Call& call) {
  return with_results(call, [&](Cursor& cursor) {
    ++cursor.position;
    return cursor.current = cursor.results->next(call);
  });
}

void advance(Call& call) { next(call); }

Value has_next(Call& call) {
  return with_results(call, [&](Cursor& cursor) { return cursor.results->has_next(call); });
}

void reset(Call& call) {
  Cursor* cursor = idle_cursor(call);
  if (cursor == nullptr) return;
  cursor->results = nullptr;
  cursor->position = -1;
  cursor->current = nullptr;
}

void rewind(Call& call) {
  reset(call);
  if (!call.failed()) next(call);
}

bool valid(Call& call) { return call.state<Cursor>().current.is_array(); }
Value current(Call& call) { return call.state<Cursor>().current; }

// The `_id` as text, or else the position.
Value key(Call& call) {
  const auto& cursor = call.state<Cursor>();
  if (!cursor.current.is_array()) return nullptr;
  const Value* id = cursor.current.as_array()->find_text("_id");
  const bool is_text = id != nullptr && (id->is_string() || id->is_int() ||
                                         (id->is_object() && id->as_object().is_instance_of("MongoId")));
  return is_text ? Value(to_string(call.vm(), *id)) : Value(cursor.position);
}

bool is_dead(Call& call) {
  const auto& cursor = call.state<Cursor>();
  return cursor.results && cursor.results->is_dead();
}

Value count(Call& call, bool found_only) {
  const auto& cursor = call.state<Cursor>();
  return count_documents(call, cursor.scope, cursor.query, found_only ? magnitude(cursor.limit) : 0,
                         found_only ? cursor.skip : 0, cursor.timeout);
}

template <typename Change>
Result<ObjectRef> modify(Call& call, Change change) {
  Cursor* cursor = idle_cursor(call);
  if (cursor == nullptr) return Failed{};
  if (cursor->results)
    return throw_mongo(call.vm(), "MongoCursorException", "cannot modify cursor after beginning iteration.", 0);
  change(*cursor);
  return ObjectRef(&call.self());
}

template <std::int64_t Cursor::* field>
Result<ObjectRef> set_number(Call& call, std::int64_t number) {
  return modify(call, [&](Cursor& cursor) { cursor.*field = number; });
}

Result<ObjectRef> set_clause(Call& call, std::string_view name, const Value& clause) {
  return modify(call, [&](Cursor& cursor) { cursor.clauses.edit(call.heap()).set_text(name, clause); });
}

Result<ObjectRef> set_sort(Call& call, const Value& fields) { return set_clause(call, "sort", fields); }
Result<ObjectRef> set_hint(Call& call, const Value& index) { return set_clause(call, "hint", index); }
Result<ObjectRef> set_fields(Call& call, const Array& fields) {
  return set_clause(call, "projection", projection_of(call.vm(), fields));
}

ObjectRef set_timeout(Call& call, std::int64_t milliseconds) {
  auto& cursor = call.state<Cursor>();
  cursor.timeout = milliseconds;
  if (cursor.results) cursor.results->timeout = milliseconds;
  return ObjectRef(&call.self());
}

constexpr auto members = builtin_table(
    builtin<set_sort>("sort(array|object $fields): MongoCursor"), builtin<set_fields>("fields(array $f): MongoCursor"),
    builtin<set_hint>("hint(array|string $index): MongoCursor"),
    builtin<set_number<&Cursor::limit>>("limit(int $num): MongoCursor"),
    builtin<set_number<&Cursor::skip>>("skip(int $num): MongoCursor"),
    builtin<set_number<&Cursor::batch_size>>("batchSize(int $batchSize): MongoCursor"),
    builtin<set_number<&Cursor::most_milliseconds>>("maxTimeMS(int $ms): MongoCursor"),
    builtin<set_timeout>("timeout(int $ms): MongoCursor"), builtin<count>("count(bool $foundOnly = false): int"),
    builtin<has_next>("hasNext(): bool"), builtin<next>("getNext(): ?array"), builtin<advance>("next(): void"),
    builtin<rewind>("rewind(): void"), builtin<valid>("valid(): bool"), builtin<current>("current(): ?array"),
    builtin<key>("key(): string|int|null"), builtin<reset>("reset(): void"), builtin<is_dead>("dead(): bool"));

constexpr auto classes =
    builtin_table(builtin_class<Cursor>("final class MongoCursor implements Iterator; unserializable sealed", members));

}  // namespace

ObjectRef make_cursor(Vm& vm, const Scope& scope, const Value& query, const Array& fields) {
  ObjectRef object = instantiate(vm, "MongoCursor");
  if (!object) return nullptr;
  auto& cursor = object->state<Cursor>();
  cursor.scope = scope;
  cursor.query = query;
  if (!fields.empty()) cursor.clauses.edit(vm.heap).set_text("projection", projection_of(vm, fields));
  return object;
}

extern constexpr Builtins cursor_builtins{.classes = classes};

}  // namespace minphp::mongodb
