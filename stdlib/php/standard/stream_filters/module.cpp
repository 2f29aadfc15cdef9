// Stream filters: the functions that attach them, and the standard ones.
#include "stdlib/io/filter.h"
#include "stdlib/io/stream_builtin.h"
#include "stdlib/php/standard/stream_filters/standard_filters.h"

namespace minphp {
namespace stream_filters {

extern const Builtins user_filter_builtins;

namespace {

enum Mode : std::uint8_t { Read = 1, Write = 2, All = 3 };

// With both directions there are two filters, and the script gets the one for writing.
template <bool goes_first>
Value attach(Call& call, Stream& stream, std::string_view name, std::int64_t mode, const Value& parameters) {
  if ((mode & All) == 0) {
    const std::string_view open_mode = stream.mode ? stream.mode.view() : "r+";
    if (open_mode.find_first_of("r+") != std::string_view::npos) mode |= Read;
    if (open_mode.find_first_of("waxc+") != std::string_view::npos) mode |= Write;
  }
  Ref<Filter> filter;
  for (const Direction direction : {Direction::Reading, Direction::Writing}) {
    if ((mode & (direction == Direction::Reading ? Read : Write)) == 0) continue;
    filter = make_filter(call, name, parameters);
    if (!filter || !stream.add_filter(call, filter, direction, goes_first)) return false;
  }
  return filter ? Value(std::move(filter)) : Value(false);
}

Result<bool> remove(Call& call, Resource& resource) {
  if (resource.type_name() != filter_type) return invalid_resource(call, filter_type);
  const Ref<Filter> filter(static_cast<Filter*>(&resource));
  if (Ref<Stream>(filter->stream)->remove_filter(call, filter)) return true;
  if (!call.failed()) call.warning("Unable to flush filter, not removing");
  return false;
}

Array get_filters(Call& call) {
  Array names(call.heap());
  for (const std::string& pattern : builtin_filter_patterns(call.vm())) names->append(call.string(pattern));
  for (const auto [pattern, klass] : call.vm().state<RegisteredFilters>().classes) {
    names->append(to_string(call.vm(), pattern.to_value()));
  }
  return names;
}

constexpr auto functions = builtin_table(
    builtin<attach<false>>(
        "stream_filter_append(resource $stream, string $filter_name, int $mode = 0, mixed $params = UNKNOWN)"),
    builtin<attach<true>>(
        "stream_filter_prepend(resource $stream, string $filter_name, int $mode = 0, mixed $params = UNKNOWN)"),
    builtin<remove>("stream_filter_remove(resource $stream_filter): bool"),
    builtin<get_filters>("stream_get_filters(): array"));

constexpr auto constants = builtin_table(constant("STREAM_FILTER_READ", Read), constant("STREAM_FILTER_WRITE", Write),
                                         constant("STREAM_FILTER_ALL", All));

constexpr std::array filters{
    FilterOffer{"string.rot13", make_byte_filter},   FilterOffer{"string.toupper", make_byte_filter},
    FilterOffer{"string.tolower", make_byte_filter}, FilterOffer{"convert.*", make_mail_filter},
    FilterOffer{"consumed", make_byte_filter},       FilterOffer{"dechunk", make_dechunker}};

constexpr StreamOffers offers{{.functions = functions, .constants = constants}, {}, filters};
constexpr std::array<const Builtins*, 2> parts{&offers, &user_filter_builtins};

}  // namespace
}  // namespace stream_filters

extern constexpr Module stream_filters_module{"standard", stream_filters::parts};

}  // namespace minphp
