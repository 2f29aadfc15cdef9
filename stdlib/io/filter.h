// Filters
//
// A filter changes the bytes that pass through a stream. A stream has one chain of them for reading, between its
// transport and its buffer, and one for writing. Bytes go down a chain as a brigade, which is PHP's word for a list of
// strings, each a bucket. A filter may keep bytes back until it has more, or until it is told to flush.
//
// A module's filter derives from ConvertingFilter, and is made by a function that returns make_resource<T>(vm, ...).
// The module offers that as it does a wrapper (see wrapper.h):
//
//   constexpr std::array filters{FilterOffer{"convert.iconv.*", make_converter}};
//   constexpr StreamOffers offers{{.functions = functions}, {}, filters};   // the first of the module's parts
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/io/offers.h"
#include "stdlib/io/stream.h"

namespace minphp {

using Brigade = absl::InlinedVector<String, 2>;

// The PSFS_FLAG_ constants.
enum class Flush : std::uint8_t {
  None,
  Partial,  // give out all that can be given; more may follow
  Closing,  // nothing follows, unless the script seeks
};

// The PSFS_ constants.
enum class FilterStatus : std::uint8_t { Failed, NeedsMore, PassedOn };

inline constexpr std::string_view filter_type = "stream filter";

class Filter : public Resource {
 public:
  // Replaces `data` with the output, and adds to `consumed` how much of it it has taken.
  virtual FilterStatus pass(Call& call, Brigade& data, std::size_t& consumed, Flush flush) = 0;
  // It has left its stream, or could not join one.
  virtual void detached(Call& /*call*/) {}

  [[nodiscard]] bool is_closed() const final { return stream == nullptr; }

  Stream* stream = nullptr;

 protected:
  [[nodiscard]] std::string_view open_type_name() const final { return filter_type; }
};

// A filter that does not care where its input is divided.
class ConvertingFilter : public Filter {
 public:
  FilterStatus pass(Call& call, Brigade& data, std::size_t& consumed, Flush flush) final;

 protected:
  // Takes all of `input`, and keeps what it cannot convert yet. False, after any warning, if the input is wrong.
  // A warning's handler may use the stream, so warn last.
  virtual bool convert(Call& call, std::string_view input, StringBuilder& output, Flush flush) = 0;
};

enum class Direction : std::uint8_t { Reading, Writing };

struct FilterChains {
  FilterChains() = default;
  FilterChains(const FilterChains&) = delete;
  FilterChains& operator=(const FilterChains&) = delete;
  ~FilterChains();

  std::vector<Ref<Filter>>& chain(Direction direction) { return direction == Direction::Reading ? reading : writing; }

  std::vector<Ref<Filter>> reading;
  std::vector<Ref<Filter>> writing;
};

// The names that a script has registered, and what makes their filters. Reach it by vm.state<RegisteredFilters>().
struct RegisteredFilters final : PlainState<RegisteredFilters> {
  Array classes;  // by pattern
  FilterMaker make = nullptr;
};

// The name, and then the patterns that cover it, from the narrowest: "a.b.c", "a.b.*", "a.*".
std::vector<std::string> filter_patterns_for(std::string_view name);
// PHP says that it has no filter even if making one has thrown.
void warn_even_after_exception(Call& call, std::string_view message);
// Null, with PHP's warning, if there is none of the name, or it refuses the parameters, which may be undefined.
Ref<Filter> make_filter(Call& call, std::string_view name, const Value& parameters);

}  // namespace minphp
