// Finding filters, and the methods of Stream that run them.
#include "stdlib/io/filter.h"

#include <algorithm>

#include "stdlib/io/stream_wait.h"

namespace minphp {
namespace {

// Runs the chain from the filter at `first`. `consumed` gets what that one has taken. It works on a copy, since a
// filter may add and remove others.
FilterStatus run_chain(Call& call, Stream& stream, Direction direction, std::size_t first, Brigade& data,
                       std::size_t& consumed, Flush flush, Flush later_flush) {
  if (call.vm().stack_guard.overflows()) return FilterStatus::Failed;
  const std::vector<Ref<Filter>>& present = stream.filters->chain(direction);
  const absl::InlinedVector<Ref<Filter>, 4> chain(present.begin(), present.end());
  const Stream::KeptOpen kept(stream);
  for (std::size_t at = first; at < chain.size(); ++at) {
    if (chain[at]->is_closed()) continue;
    std::size_t ignored = 0;
    const FilterStatus status =
        chain[at]->pass(call, data, at == first ? consumed : ignored, at == first ? flush : later_flush);
    if (call.failed() || stream.is_closed() || !call.vm().tick()) return FilterStatus::Failed;
    // The later ones may hold bytes of their own, which would be lost.
    if (status == FilterStatus::NeedsMore && later_flush == Flush::Closing) {
      data.clear();
    } else if (status != FilterStatus::PassedOn) {
      return status;
    }
  }
  return FilterStatus::PassedOn;
}

}  // namespace

FilterStatus ConvertingFilter::pass(Call& call, Brigade& data, std::size_t& consumed, Flush flush) {
  StringBuilder output(call.heap());
  if (data.empty()) data.push_back(String::empty_string());
  for (const String& bucket : data) {
    consumed += bucket.size();
    const bool is_converted = convert(call, bucket, output, &bucket == &data.back() ? flush : Flush::None);
    if (!is_converted || call.failed()) return FilterStatus::Failed;
  }
  data.clear();
  if (output.size() > 0) data.push_back(output.finish());
  return data.empty() && flush == Flush::None ? FilterStatus::NeedsMore : FilterStatus::PassedOn;
}

FilterChains::~FilterChains() {
  for (const Ref<Filter>& filter : reading) filter->stream = nullptr;
  for (const Ref<Filter>& filter : writing) filter->stream = nullptr;
}

std::vector<std::string> filter_patterns_for(std::string_view name) {
  // Each pattern is a copy, and so their number must be bounded.
  constexpr std::size_t longest_pattern = 1024;
  std::vector<std::string> patterns{std::string(name)};
  name = name.substr(0, longest_pattern);
  for (std::size_t dot = 0; (dot = name.rfind('.')) != std::string_view::npos;) {
    name = name.substr(0, dot);
    patterns.push_back(concat(name, ".*"));
  }
  return patterns;
}

void warn_even_after_exception(Call& call, std::string_view message) {
  if (call.vm().failures.kind > Failure::Exception) return;
  PendingFailure pending = call.vm().take_failure();
  call.warning(message);
  call.vm().restore_failure(std::move(pending));
}

Ref<Filter> make_filter(Call& call, std::string_view name, const Value& parameters) {
  bool is_known = false;
  for (const std::string& pattern : filter_patterns_for(name)) {
    const auto* registered = call.vm().states.find<RegisteredFilters>();
    const bool is_registered = registered != nullptr && registered->classes->find_text(pattern) != nullptr;
    const FilterMaker make = is_registered ? registered->make : offered_filter(call.vm(), pattern);
    if (make == nullptr) continue;
    is_known = true;
    if (Ref<Filter> filter = make(call, name, parameters)) return filter;
    if (pattern == name || call.failed()) break;
  }
  warn_even_after_exception(call, concat("Unable to ", is_known ? "create or " : "", "locate filter \"", name, "\""));
  return nullptr;
}

bool Stream::add_filter(Call& call, const Ref<Filter>& filter, Direction direction, bool goes_first) {
  if (closed_) {
    filter->detached(call);
    return false;
  }
  if (!filters) filters = std::make_unique<FilterChains>();
  require_finalizing();
  std::vector<Ref<Filter>>& chain = filters->chain(direction);
  chain.insert(goes_first ? chain.begin() : chain.end(), filter);
  filter->stream = this;
  if (direction == Direction::Writing) {
    filters_writes_ = true;
    return true;
  }
  filters_reads_ = true;
  if (goes_first || buffer_.empty()) return true;
  // What has been read ahead must pass through it too.
  Brigade data{call.string(buffer_.view())};
  std::size_t consumed = 0;
  const FilterStatus status = run_chain(call, *this, direction, chain.size() - 1, data, consumed,
                                        at_end_ ? Flush::Closing : Flush::None, Flush::None);
  if (status == FilterStatus::Failed) {
    if (!call.failed()) call.warning("Filter failed to process pre-buffered data");
    detach_filter(call, filter);
    return false;
  }
  buffer_.consume(buffer_.size());
  if (status == FilterStatus::PassedOn) {
    for (const String& bucket : data) append_to_buffer(bucket);
  }
  return true;
}

void Stream::detach_filter(Call& call, const Ref<Filter>& filter) {
  if (std::exchange(filter->stream, nullptr) == nullptr) return;
  const auto is_it = [&](const Ref<Filter>& other) { return other.get() == filter.get(); };
  std::erase_if(filters->reading, is_it);
  std::erase_if(filters->writing, is_it);
  filters_reads_ = !filters->reading.empty();
  filters_writes_ = !filters->writing.empty();
  filter->detached(call);
}

bool Stream::remove_filter(Call& call, const Ref<Filter>& filter) {
  for (const Direction direction : {Direction::Reading, Direction::Writing}) {
    const std::vector<Ref<Filter>>& chain = filters->chain(direction);
    const auto place = std::ranges::find(chain, filter.get(), &Ref<Filter>::get);
    if (place == chain.end()) continue;
    Brigade data;
    std::size_t consumed = 0;
    const auto first = static_cast<std::size_t>(place - chain.begin());
    const FilterStatus status = run_chain(call, *this, direction, first, data, consumed, Flush::Closing, Flush::None);
    if (status == FilterStatus::Failed) return false;
    if (status == FilterStatus::NeedsMore) data.clear();
    for (const String& bucket : data) {
      if (direction == Direction::Reading) {
        append_to_buffer(bucket);
      } else {
        write_unfiltered(call, bucket, Waiting::Here);
      }
    }
    break;
  }
  detach_filter(call, filter);
  return true;
}

void Stream::remove_all_filters(Call& call) {
  if (filters_writes_) write_filtered(call, {}, Flush::Closing);
  const KeptOpen kept(*this);
  // Not until none is left, since a filter that leaves could add another for ever.
  std::vector<Ref<Filter>> all = filters->reading;
  all.insert(all.end(), filters->writing.begin(), filters->writing.end());
  for (const Ref<Filter>& filter : all) detach_filter(call, filter);
}

std::optional<std::size_t> Stream::write_filtered(Call& call, std::string_view bytes, Flush flush) {
  Brigade data;
  if (!bytes.empty()) data.push_back(call.string(bytes));
  std::size_t consumed = 0;
  const FilterStatus status = run_chain(call, *this, Direction::Writing, 0, data, consumed, flush, flush);
  if (status == FilterStatus::Failed) return std::nullopt;
  if (status == FilterStatus::NeedsMore) return consumed;
  // The filters cannot take their output back, so all of it must go out, even if the stream does not block.
  const bool was_blocking = std::exchange(is_blocking, true);
  const bool is_written = std::ranges::all_of(
      data, [&](const String& bucket) { return write_unfiltered(call, bucket, Waiting::Here) == bucket.size(); });
  is_blocking = was_blocking;
  return is_written ? std::optional(consumed) : std::nullopt;
}

Stream::Fetch Stream::fetch_filtered(StreamWait& wait, std::size_t size) {
  const std::size_t before = buffer_.size();
  // A socket or a pipe may have nothing more for a long time.
  const std::size_t enough = descriptor_ >= 0 && !is_seekable ? 1 : std::clamp<std::size_t>(size, 1, chunk_size);
  while (!at_end_ && filters_reads_ && buffer_.size() < before + enough) {
    String piece;
    const Fetch fetched = fetch_piece(wait, chunk_size, piece);
    if (fetched == Fetch::Abandoned || (fetched == Fetch::Failed && buffer_.size() == before)) return fetched;
    Brigade data;
    if (fetched == Fetch::Data) data.push_back(std::move(piece));
    const Flush flush = at_end_ ? Flush::Closing : data.empty() ? Flush::Partial : Flush::None;
    std::size_t consumed = 0;
    const FilterStatus status = run_chain(wait.call, *this, Direction::Reading, 0, data, consumed, flush, flush);
    if (status == FilterStatus::Failed) {
      at_end_ = true;
      return vm_.failed() || closed_ ? Fetch::Abandoned : Fetch::Failed;
    }
    if (status == FilterStatus::NeedsMore) data.clear();
    for (const String& bucket : data) {
      if (!append_to_buffer(bucket)) return Fetch::Abandoned;
    }
    if (fetched != Fetch::Data) break;
  }
  return buffer_.size() > before || !filters_reads_ ? Fetch::Data : Fetch::Nothing;
}

}  // namespace minphp
