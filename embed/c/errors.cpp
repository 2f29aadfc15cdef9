#include "embed/c/errors.h"

#include <exception>
#include <new>

#include "embed/core.h"

namespace minphp::api::c {
namespace {

// It is on the heap, since a host may fail in its clean-up at exit, when the thread's own objects are gone.
constinit thread_local Error* last = nullptr;
constinit thread_local minphp_status last_status = MINPHP_OK;

struct FreesLastError {
  ~FreesLastError() { delete std::exchange(last, nullptr); }
};

// The statuses of errors are in the order of their kinds.
constexpr minphp_status status_for(Error::Kind kind) { return MINPHP_EXCEPTION + static_cast<int>(kind); }

static_assert(status_for(Error::Kind::Exception) == MINPHP_EXCEPTION &&
              status_for(Error::Kind::Fatal) == MINPHP_FATAL && status_for(Error::Kind::Exit) == MINPHP_EXIT &&
              status_for(Error::Kind::TimeLimit) == MINPHP_TIME_LIMIT &&
              status_for(Error::Kind::MemoryLimit) == MINPHP_MEMORY_LIMIT &&
              status_for(Error::Kind::Interrupted) == MINPHP_INTERRUPTED &&
              status_for(Error::Kind::Conversion) == MINPHP_CONVERSION &&
              status_for(Error::Kind::Usage) == MINPHP_USAGE &&
              status_for(Error::Kind::StepLimit) == MINPHP_STEP_LIMIT &&
              status_for(Error::Kind::OutputLimit) == MINPHP_OUTPUT_LIMIT &&
              status_for(Error::Kind::Cancelled) == MINPHP_CANCELLED);

// It allocates nothing.
minphp_status fail_for_lack_of_memory() {
  delete std::exchange(last, nullptr);
  ++error_count;
  return last_status = MINPHP_MEMORY_LIMIT;
}

Error fatal_error(std::string message) {
  Error error("", std::move(message));
  error.kind = Error::Kind::Fatal;
  return error;
}

Error caught_error() {
  try {
    throw;
  } catch (const Exception& exception) {
    return exception.error();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& exception) {
    return fatal_error(exception.what());
  } catch (...) {
    return fatal_error("Unknown C++ exception");
  }
}

const char* last_text(std::string Error::* member) { return last != nullptr ? (last->*member).c_str() : ""; }

std::string_view last_message() {
  if (last != nullptr) return last->message;
  return last_status == MINPHP_MEMORY_LIMIT ? "The system has no more memory" : "";
}

}  // namespace

constinit thread_local std::uint64_t error_count = 0;

minphp_status fail(Error error) {
  [[maybe_unused]] static thread_local const FreesLastError at_thread_exit;
  if (last == nullptr) last = new Error;
  *last = std::move(error);
  ++error_count;
  return last_status = status_for(last->kind);
}

minphp_status fail_with_caught() {
  // Only what is no C++ exception has no pointer.
  if (!std::current_exception()) throw;
  try {
    return fail(caught_error());
  } catch (const std::bad_alloc&) {
    return fail_for_lack_of_memory();
  }
}

void refuse(std::string message) { detail::usage_error(std::move(message)).raise(); }

void refuse_null(std::string_view parameter) { refuse(concat("The argument `", parameter, "` is NULL")); }

Error error_of_callback(minphp_status status, std::uint64_t before) {
  if (error_count != before && status != MINPHP_DONE) {
    return last != nullptr ? *last : fatal_error(std::string(last_message()));
  }
  return detail::usage_error(concat("The host's callback returned the status ", status, " without an error")).error();
}

extern "C" {

minphp_status minphp_error_status() { return last_status; }
const char* minphp_error_message() { return last_message().data(); }
std::size_t minphp_error_message_size() { return last_message().size(); }
const char* minphp_error_class() { return last_text(&Error::class_name); }
std::int64_t minphp_error_code() { return last != nullptr ? last->code : 0; }
const char* minphp_error_file() { return last_text(&Error::file); }
int minphp_error_line() { return last != nullptr ? last->line : 0; }
const char* minphp_error_trace() { return last_text(&Error::trace); }

minphp_status minphp_throw(const char* class_name, const char* message, std::int64_t code) {
  return guarded([&] { return fail({required(class_name, "class_name"), required(message, "message"), code}); });
}

}  // extern "C"
}  // namespace minphp::api::c
