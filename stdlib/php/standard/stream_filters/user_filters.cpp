// Filters that a script writes as classes, and the buckets and brigades that it handles in them.
#include <algorithm>
#include <list>

#include "stdlib/io/filter.h"
#include "stdlib/io/script_handler.h"
#include "stdlib/io/stream_builtin.h"

namespace minphp::stream_filters {
namespace {

constexpr std::string_view bucket_type = "userfilter.bucket";
constexpr std::string_view brigade_type = "userfilter.bucket brigade";

class BucketList;

class Bucket final : public Resource {
 public:
  Bucket(Vm& /*vm*/, String initial) : bytes(std::move(initial)) {}

  String bytes;
  BucketList* list = nullptr;  // it is in one at most
  std::list<Ref<Bucket>>::iterator place;

 private:
  [[nodiscard]] std::string_view open_type_name() const override { return bucket_type; }
};

// A brigade as a script has it.
class BucketList final : public Resource {
 public:
  explicit BucketList(Vm& /*vm*/) {}
  ~BucketList() override {
    for (const Ref<Bucket>& bucket : buckets_) bucket->list = nullptr;
  }

  [[nodiscard]] bool empty() const { return buckets_.empty(); }

  void add(const Ref<Bucket>& bucket, bool goes_first) {
    if (bucket->list != nullptr) bucket->list->buckets_.erase(bucket->place);
    bucket->list = this;
    bucket->place = buckets_.insert(goes_first ? buckets_.begin() : buckets_.end(), bucket);
  }

  Ref<Bucket> take_first() {
    Ref<Bucket> first = std::move(buckets_.front());
    buckets_.pop_front();
    first->list = nullptr;
    return first;
  }

 private:
  [[nodiscard]] std::string_view open_type_name() const override { return brigade_type; }

  std::list<Ref<Bucket>> buckets_;
};

// It shows the collector nothing, for the same reason as its stream; see stream_finalizing.cpp.
class UserFilter final : public Filter {
 public:
  UserFilter(Vm& vm, ObjectRef handler) : handler_(std::move(handler)), stream_name_(vm.heap, "stream") {}

  FilterStatus pass(Call& call, Brigade& data, std::size_t& consumed, Flush flush) override {
    Vm& vm = call.vm();
    const ObjectRef handler = handler_;
    const Ref<Stream> own_stream(stream);
    const Ref<BucketList> in = make_resource<BucketList>(vm);
    const Ref<BucketList> out = make_resource<BucketList>(vm);
    for (String& bytes : std::exchange(data, {})) in->add(make_resource<Bucket>(vm, std::move(bytes)), false);
    const Ref<Reference> count = Reference::make(vm.heap, consumed);

    // The object has the stream only meanwhile, or that could never be dropped.
    Class& klass = handler->klass();
    const bool wants_stream = has_property(vm, *handler, stream_name_, &klass, Presence::Exists);
    if (wants_stream) write_property(vm, *handler, stream_name_, own_stream, &klass);
    const Value status = call_if_present(vm, *handler, "filter", {in, out, count, flush == Flush::Closing});
    if (status.is_undefined() && !vm.failed()) {
      vm.throw_error("Invalid callback ", klass.display_name(), "::filter, class ", klass.display_name(),
                     " does not have a method \"filter\"");
    }
    if (wants_stream && vm.failures.kind != Failure::Fatal) {
      PendingFailure pending = vm.take_failure();
      write_property(vm, *handler, stream_name_, nullptr, &klass);
      vm.restore_failure(std::move(pending));
    }
    if (!in->empty() && !vm.failed()) call.warning("Unprocessed filter buckets remaining on input brigade");
    if (vm.failed()) return FilterStatus::Failed;

    consumed = static_cast<std::size_t>(std::max<std::int64_t>(to_int(vm, count->value), 0));
    while (!out->empty()) data.push_back(out->take_first()->bytes);
    const std::int64_t number = to_int(vm, status);
    return number == 1 || number == 2 ? static_cast<FilterStatus>(number) : FilterStatus::Failed;
  }

  void detached(Call& call) override { call_if_present(call.vm(), *std::exchange(handler_, nullptr), "onClose"); }

 private:
  ObjectRef handler_;
  String stream_name_;
};

Ref<Filter> make_user_filter(Call& call, std::string_view name, const Value& parameters) {
  Vm& vm = call.vm();
  String class_name;
  for (const std::string& pattern : filter_patterns_for(name)) {
    const Value* registered = vm.state<RegisteredFilters>().classes->find_text(pattern);
    if (registered != nullptr && !class_name) class_name = registered->as_string();
  }
  Class* klass = vm.registry.find_class(class_name);
  if (klass == nullptr && !vm.failed()) {
    call.warning("User-filter \"", name, "\" requires class \"", class_name, "\", but that class is not defined");
  }
  ObjectRef handler = klass != nullptr ? instantiate(vm, *klass) : nullptr;
  if (!handler) return nullptr;
  write_property(vm, *handler, call.string("filtername"), call.string(name), klass);
  if (!vm.failed()) {
    write_property(vm, *handler, call.string("params"), parameters.is_undefined() ? Value(nullptr) : parameters, klass);
  }
  if (call_if_present(vm, *handler, "onCreate").type() == Type::False || vm.failed()) return nullptr;
  return make_resource<UserFilter>(vm, std::move(handler));
}

Result<bool> register_filter(Call& call, std::string_view pattern, const String& class_name) {
  if (pattern.empty()) return call.value_error(1, "must be a non-empty string");
  if (class_name.empty()) return call.value_error(2, "must be a non-empty string");
  auto& registered = call.vm().state<RegisteredFilters>();
  const std::vector<std::string> builtin = builtin_filter_patterns(call.vm());
  if (registered.classes->find_text(pattern) != nullptr || std::ranges::find(builtin, pattern) != builtin.end()) {
    return false;
  }
  registered.make = make_user_filter;
  registered.classes.edit(call.heap()).set_text(pattern, class_name);
  return true;
}

// The properties of StreamBucket.
enum BucketSlot : std::uint8_t { ResourceSlot, DataSlot, OldLengthSlot, LengthSlot };

Value wrap(Call& call, const Ref<Bucket>& bucket) {
  const ObjectRef object = instantiate(call.vm(), "StreamBucket");
  object->slot(ResourceSlot) = bucket;
  object->slot(DataSlot) = bucket->bytes;
  object->slot(OldLengthSlot) = bucket->bytes.size();
  object->slot(LengthSlot) = bucket->bytes.size();
  return object;
}

Result<Value> make_writeable(Call& call, Resource& brigade) {
  if (brigade.type_name() != brigade_type) return invalid_resource(call, brigade_type);
  auto& list = static_cast<BucketList&>(brigade);
  return list.empty() ? Value(nullptr) : wrap(call, list.take_first());
}

Value new_bucket(Call& call, Stream& /*stream*/, const String& bytes) {
  return wrap(call, make_resource<Bucket>(call.vm(), bytes));
}

template <bool goes_first>
Result<void> add_bucket(Call& call, Resource& brigade, Object& object) {
  const Value& held = object.slot(ResourceSlot).dereferenced();
  if (held.is_undefined()) return call.value_error(2, "must have a \"bucket\" property");
  if (brigade.type_name() != brigade_type) return invalid_resource(call, brigade_type);
  if (!held.is_resource()) {
    return call.vm().type_error(call.frame().function->name, "(): supplied argument is not a valid ", bucket_type,
                                " resource");
  }
  if (held.as_resource().type_name() != bucket_type) return invalid_resource(call, bucket_type);
  const Ref<Bucket> bucket(static_cast<Bucket*>(&held.as_resource()));
  if (const Value& data = object.slot(DataSlot).dereferenced(); data.is_string()) bucket->bytes = data.as_string();
  static_cast<BucketList&>(brigade).add(bucket, goes_first);
  return {};
}

int filter_nothing(Call& /*call*/, Resource& /*in*/, Resource& /*out*/, Reference& /*consumed*/, bool /*closing*/) {
  return static_cast<int>(FilterStatus::Failed);
}
bool on_create(Call& /*call*/) { return true; }
void on_close(Call& /*call*/) {}

constexpr auto filter_members = builtin_table(
    member(R"(public string $filtername = "")"), member(R"(public mixed $params = "")"),
    member("public $stream = null"),
    builtin<filter_nothing>("filter(resource $in, resource $out, &$consumed, bool $closing): tentative int"),
    builtin<on_create>("onCreate(): tentative bool"), builtin<on_close>("onClose(): tentative void"));
constexpr auto bucket_members = builtin_table(member("public $bucket = null"), member("public string $data"),
                                              member("public int $datalen"), member("public int $dataLength"));
constexpr auto classes = builtin_table(builtin_class("class php_user_filter", filter_members),
                                       builtin_class("final class StreamBucket", bucket_members));

constexpr auto functions =
    builtin_table(builtin<register_filter>("stream_filter_register(string $filter_name, string $class): bool"),
                  builtin<make_writeable>("stream_bucket_make_writeable(resource $brigade): ?StreamBucket"),
                  builtin<new_bucket>("stream_bucket_new(resource $stream, string $buffer): StreamBucket"),
                  builtin<add_bucket<false>>("stream_bucket_append(resource $brigade, StreamBucket $bucket): void"),
                  builtin<add_bucket<true>>("stream_bucket_prepend(resource $brigade, StreamBucket $bucket): void"));

constexpr auto constants =
    builtin_table(constant("PSFS_PASS_ON", FilterStatus::PassedOn), constant("PSFS_FEED_ME", FilterStatus::NeedsMore),
                  constant("PSFS_ERR_FATAL", FilterStatus::Failed), constant("PSFS_FLAG_NORMAL", Flush::None),
                  constant("PSFS_FLAG_FLUSH_INC", Flush::Partial), constant("PSFS_FLAG_FLUSH_CLOSE", Flush::Closing));

}  // namespace

extern constexpr Builtins user_filter_builtins{.functions = functions, .classes = classes, .constants = constants};

}  // namespace minphp::stream_filters
