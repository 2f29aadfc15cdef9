// minphp for C99, and for the foreign function interfaces of other languages. docs/c-api.md is the manual.
//
// Handles. An engine, a value, a script, a job and a set of options are each a 64-bit number, which every function
// checks. So a handle that is 0, has been freed, is of another kind or is another engine's gives MINPHP_USAGE. A
// value's or a job's handle that you are given is yours to free, and freeing the engine frees those that are left.
//
// Errors. A function that can fail returns a status, and then writes nothing through its pointers. The minphp_new_
// functions return a handle instead, which is 0 if they fail. Either way the minphp_error_ functions say why. A
// pointer may be NULL only where that is said, and for a `minphp_value* result`, which is then dropped.
//
// Threads. One thread at a time may use an engine and its values; only minphp_interrupt() is for any thread. Engines
// share nothing, and any number of threads may use a script or a set of options. Callbacks run on the thread that is
// using the engine. They may call these functions, but must not leave by longjmp().
//
// There are no macros, structs or variable arguments, and every enum is passed as an int.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uint64_t minphp_engine;
typedef uint64_t minphp_value;
typedef uint64_t minphp_script;
typedef uint64_t minphp_job;
typedef uint64_t minphp_options;

// Such as "0.1.0".
const char* minphp_version(void);

// ---- Errors ----

typedef int minphp_status;
enum {
  MINPHP_OK = 0,
  MINPHP_DONE = 1,       // no error: a callback returns it to end a walk or a sequence
  MINPHP_EXCEPTION = 2,  // a Throwable that the script did not catch; a syntax error is a ParseError
  MINPHP_FATAL = 3,      // one of PHP's fatal errors
  MINPHP_EXIT = 4,       // the script called exit(), and minphp_error_code() is its status
  MINPHP_TIME_LIMIT = 5,
  MINPHP_MEMORY_LIMIT = 6,
  MINPHP_INTERRUPTED = 7,
  MINPHP_CONVERSION = 8,  // a value is not of the type that was asked for
  MINPHP_USAGE = 9,       // the host's mistake, such as a dead handle or a bad signature
  MINPHP_STEP_LIMIT = 10,
  MINPHP_OUTPUT_LIMIT = 11,
  MINPHP_CANCELLED = 12  // by minphp_cancel_job()
};

// The calling thread's last error. Its texts are never NULL, and last until that thread's next one.
minphp_status minphp_error_status(void);
const char* minphp_error_message(void);
// In bytes. A script can put a NUL into a message.
size_t minphp_error_message_size(void);
// Empty for a fatal error, an exit or a limit.
const char* minphp_error_class(void);
int64_t minphp_error_code(void);
// Empty if no script was running.
const char* minphp_error_file(void);
int minphp_error_line(void);
// As getTraceAsString() gives it.
const char* minphp_error_trace(void);

// Makes `new $class_name($message, $code)` the last error. A host function throws it with `return minphp_throw(...)`.
minphp_status minphp_throw(const char* class_name, const char* message, int64_t code);

// ---- Options ----
//
// They start as those of an engine that is made without any: 128 MB, 5 seconds for each call from the host, and no
// files, network, processes or environment. docs/limits.md explains each.

minphp_options minphp_new_options(void);
// The engines that were made with them are not affected.
minphp_status minphp_free_options(minphp_options options);

// For both, 0 is no limit.
minphp_status minphp_options_memory_limit(minphp_options options, size_t bytes);
minphp_status minphp_options_time_limit(minphp_options options, double seconds);

enum { MINPHP_JIT_OFF = 0, MINPHP_JIT_AUTO = 1, MINPHP_JIT_ALWAYS = 2 };
minphp_status minphp_options_jit(minphp_options options, int mode);
// As in php.ini. An unknown name or a bad value makes minphp_new_engine() fail.
minphp_status minphp_options_setting(minphp_options options, const char* name, const char* value);
minphp_status minphp_options_working_folder(minphp_options options, const char* path);
// For each module NAME of minphp/modules.h, its library has `const void* minphp_module_NAME(void)`. Declare that, and
// pass what it returns.
minphp_status minphp_options_add_module(minphp_options options, const void* module);

enum {
  MINPHP_GRANT_ALL_FILES = 1,
  MINPHP_GRANT_ALL_NETWORK = 2,
  MINPHP_GRANT_PROCESSES = 4,  // a child process is bound by none of the other grants
  MINPHP_GRANT_ENVIRONMENT = 8,
  MINPHP_GRANT_STANDARD_STREAMS = 16,
  MINPHP_GRANT_SIGNALS = 32,
  MINPHP_GRANT_RAISE_LIMITS = 64
};
// Adds any of those, joined by |.
minphp_status minphp_options_grant(minphp_options options, int grants);
// A folder with all that lies in it. One that can be written can be read too.
minphp_status minphp_options_grant_read(minphp_options options, const char* folder);
minphp_status minphp_options_grant_write(minphp_options options, const char* folder);

// Here and below, `data` is whatever the host has given with the callback, and may be NULL.
enum { MINPHP_IPV4 = 0, MINPHP_IPV6 = 1, MINPHP_UNIX = 2 };
// Returns 0 to refuse. `host` is such as "127.0.0.1" or "::1", after any look-up, or a Unix socket's path. The path of
// an abstract socket starts with a NUL.
typedef int (*minphp_address_filter)(void* data, int family, const char* host, size_t host_size, int port);
// Grants the addresses that the filter allows.
minphp_status minphp_options_grant_network(minphp_options options, minphp_address_filter filter, void* data);

typedef void (*minphp_writer)(void* data, const char* bytes, size_t size);
// What the script prints. By default it goes to standard output.
minphp_status minphp_options_on_output(minphp_options options, minphp_writer writer, void* data);
// For error_log(). By default it goes to standard error.
minphp_status minphp_options_on_log(minphp_options options, minphp_writer writer, void* data);

// `level` is one of PHP's E_ constants.
typedef void (*minphp_reporter)(void* data, int level, const char* message, const char* file, int line);
// Warnings, notices and deprecations that the script does not handle. By default they are printed, as PHP does.
minphp_status minphp_options_on_diagnostic(minphp_options options, minphp_reporter reporter, void* data);

// Returns a file's text and sets `*size`, or returns NULL to have the granted folders searched. The engine copies the
// text at once.
typedef const char* (*minphp_source_finder)(void* data, const char* path, size_t* size);
// The source for `include` and `require`.
minphp_status minphp_options_on_include(minphp_options options, minphp_source_finder finder, void* data);

// ---- Engines ----

// `options` may be 0, for the defaults.
minphp_engine minphp_new_engine(minphp_options options);
// Runs the script's shutdown functions and destructors, within the time limit, and so may still call back. It is an
// error while the engine is running, as in a host function.
minphp_status minphp_free_engine(minphp_engine engine);

// For the calls that follow; 0 is no limit. It is an error if the script already holds more memory.
minphp_status minphp_set_time_limit(minphp_engine engine, double seconds);
minphp_status minphp_set_memory_limit(minphp_engine engine, size_t bytes);
minphp_status minphp_memory_used(minphp_engine engine, size_t* bytes);
// Ends the call in progress, or else the next that runs PHP code, with MINPHP_INTERRUPTED. It takes a lock, so it is
// not for a signal's handler.
minphp_status minphp_interrupt(minphp_engine engine);

// ---- Values ----

minphp_value minphp_new_null(minphp_engine engine);
minphp_value minphp_new_bool(minphp_engine engine, int truth);
minphp_value minphp_new_int(minphp_engine engine, int64_t number);
minphp_value minphp_new_float(minphp_engine engine, double number);
// It copies the bytes, which may be NULL if there are none.
minphp_value minphp_new_string(minphp_engine engine, const char* bytes, size_t size);
minphp_value minphp_new_array(minphp_engine engine);
// As in PHP, a copy of an array is a separate array, and a copy of an object is the same object.
minphp_value minphp_new_copy(minphp_engine engine, minphp_value value);
// This can run a PHP destructor.
minphp_status minphp_free(minphp_engine engine, minphp_value value);

enum {
  MINPHP_NULL = 0,
  MINPHP_BOOL = 1,
  MINPHP_INT = 2,
  MINPHP_FLOAT = 3,
  MINPHP_STRING = 4,
  MINPHP_ARRAY = 5,
  MINPHP_OBJECT = 6,
  MINPHP_RESOURCE = 7
};
minphp_status minphp_type(minphp_engine engine, minphp_value value, int* type);
// A string, as get_debug_type() gives it: "int", "array", or the name of a class.
minphp_status minphp_type_name(minphp_engine engine, minphp_value value, minphp_value* result);

// These convert only where nothing is lost: 2 is a float and 2.0 an int, but "2" is neither.
minphp_status minphp_to_bool(minphp_engine engine, minphp_value value, int* truth);
minphp_status minphp_to_int(minphp_engine engine, minphp_value value, int64_t* number);
minphp_status minphp_to_float(minphp_engine engine, minphp_value value, double* number);
// The bytes have a NUL after them, and last while the handle does. `size` may be NULL, and a string with a NUL in it is
// then an error.
minphp_status minphp_to_string(minphp_engine engine, minphp_value value, const char** bytes, size_t* size);

// The number of an array's elements or a string's bytes.
minphp_status minphp_size(minphp_engine engine, minphp_value value, size_t* size);

// An array's element or an object's public property. A missing one is null. `key` is an int or a string.
minphp_status minphp_get(minphp_engine engine, minphp_value container, minphp_value key, minphp_value* result);
minphp_status minphp_get_name(minphp_engine engine, minphp_value container, const char* name, minphp_value* result);
minphp_status minphp_get_index(minphp_engine engine, minphp_value container, int64_t index, minphp_value* result);
// These store a copy of the value, so its handle is still yours to free.
minphp_status minphp_set(minphp_engine engine, minphp_value container, minphp_value key, minphp_value value);
minphp_status minphp_set_name(minphp_engine engine, minphp_value container, const char* name, minphp_value value);
minphp_status minphp_set_index(minphp_engine engine, minphp_value container, int64_t index, minphp_value value);
minphp_status minphp_append(minphp_engine engine, minphp_value array, minphp_value value);

// Returns MINPHP_OK to go on, MINPHP_DONE to stop, or an error's status to end the walk with that error. The key and
// the value are lent: they cannot be freed, and they are dead once it returns. minphp_new_copy() keeps one.
typedef minphp_status (*minphp_visitor)(minphp_engine engine, void* data, minphp_value key, minphp_value value);
// Visits each item of an array or a Traversable, or each public property of another object.
minphp_status minphp_for_each(minphp_engine engine, minphp_value container, minphp_visitor visitor, void* data);

// A global variable is named without its `$`. A missing one is null.
minphp_status minphp_get_global(minphp_engine engine, const char* name, minphp_value* result);
minphp_status minphp_set_global(minphp_engine engine, const char* name, minphp_value value);
minphp_status minphp_define_constant(minphp_engine engine, const char* name, minphp_value value);

// ---- Running code ----

// Runs code that starts without `<?php`, in the global scope, and gives what it returns.
minphp_status minphp_eval(minphp_engine engine, const char* code, minphp_value* result);
// The host reads the file, so it needs no grant.
minphp_status minphp_run_file(minphp_engine engine, const char* path, minphp_value* result);

// Compiles a file's text, in which code starts at `<?php`, for any number of engines. `name` is its __FILE__.
minphp_script minphp_new_script(const char* name, const char* text, size_t size);
// What engines have run of it stays in them.
minphp_status minphp_free_script(minphp_script script);
minphp_status minphp_run_script(minphp_engine engine, minphp_script script, minphp_value* result);

// ---- Calls ----
//
// The handles of the arguments stay yours. `arguments` may be NULL if `count` is 0.

// `name` is a function or "Class::method".
minphp_status minphp_call_name(minphp_engine engine, const char* name, const minphp_value* arguments, size_t count,
                               minphp_value* result);
// Looks such a name up once, and gives a value with which minphp_call() is quickest.
minphp_status minphp_find_function(minphp_engine engine, const char* name, minphp_value* result);
// Calls a closure or any other callable.
minphp_status minphp_call(minphp_engine engine, minphp_value callable, const minphp_value* arguments, size_t count,
                          minphp_value* result);
minphp_status minphp_call_method(minphp_engine engine, minphp_value object, const char* name,
                                 const minphp_value* arguments, size_t count, minphp_value* result);
// PHP's `new`.
minphp_status minphp_create(minphp_engine engine, const char* class_name, const minphp_value* arguments, size_t count,
                            minphp_value* result);

// ---- Host functions ----

// The arguments are lent, as a visitor's are. `*result` starts as null. The engine frees the handle that is put there,
// unless it is a lent one, so return a copy of one that you keep.
//
// To throw, return the status of minphp_throw(), or of any call that has just failed: the script gets the thread's last
// error. If that is an exception of its own, it gets the same object. After an exit, a fatal error or a limit, the
// script ends whatever the function returns.
typedef minphp_status (*minphp_host_function)(minphp_engine engine, void* data, const minphp_value* arguments,
                                              size_t count, minphp_value* result);
// Called once, when the engine has no more use for `data`: at once if the call that gave it fails, and at the latest
// when the engine is freed. Of that engine's functions it may call only minphp_free(). It may be NULL.
typedef void (*minphp_releaser)(void* data);

// Gives scripts a function. `signature` is PHP's, as in "clamp(int $n, int $limit = 10): int". The engine checks and
// coerces the arguments by it, fills in the defaults, and coerces the result. So `count` is always the number of
// parameters: a variadic one is one array. None can be by reference.
minphp_status minphp_define(minphp_engine engine, const char* signature, minphp_host_function function, void* data,
                            minphp_releaser release);
// A Closure that needs `count` arguments, of any types, and ignores any more.
minphp_value minphp_new_closure(minphp_engine engine, size_t count, minphp_host_function function, void* data,
                                minphp_releaser release);

// ---- Generators ----
//
// These are the methods of PHP's Generator. Each starts the generator if it has yet to start.

// Whether it stands at a yield.
minphp_status minphp_generator_valid(minphp_engine engine, minphp_value generator, int* truth);
minphp_status minphp_generator_current(minphp_engine engine, minphp_value generator, minphp_value* result);
minphp_status minphp_generator_key(minphp_engine engine, minphp_value generator, minphp_value* result);
minphp_status minphp_generator_next(minphp_engine engine, minphp_value generator);
// These two give what it yields next, or null if it has finished.
minphp_status minphp_generator_send(minphp_engine engine, minphp_value generator, minphp_value value,
                                    minphp_value* result);
minphp_status minphp_generator_throw(minphp_engine engine, minphp_value generator, const char* class_name,
                                     const char* message, int64_t code, minphp_value* result);
minphp_status minphp_generator_return(minphp_engine engine, minphp_value generator, minphp_value* result);

// The other way: an Iterator that a script can go through once. `next` is called without arguments as each item is
// asked for. Its result is the item, or it returns MINPHP_DONE.
minphp_value minphp_new_sequence(minphp_engine engine, minphp_host_function next, void* data, minphp_releaser release);

// ---- Jobs ----

// Queues a call as a coroutine, and runs none of it.
minphp_job minphp_new_job(minphp_engine engine, minphp_value callable, const minphp_value* arguments, size_t count);
// This does not stop it. An exception that then ends it is reported as a diagnostic.
minphp_status minphp_free_job(minphp_engine engine, minphp_job job);
minphp_status minphp_job_is_done(minphp_engine engine, minphp_job job, int* truth);
// What the call returned, or the error that ended it. It is an error too until the job is done.
minphp_status minphp_job_result(minphp_engine engine, minphp_job job, minphp_value* result);

// Waits until all coroutines, tasks and timers have ended.
minphp_status minphp_run(minphp_engine engine);
// Gives each coroutine that is ready a turn, and never waits.
minphp_status minphp_poll(minphp_engine engine);
// Whether any coroutine, task or timer is left.
minphp_status minphp_has_work(minphp_engine engine, int* truth);
// For a host with a loop of its own: it calls minphp_poll() when this descriptor is readable, or after that many
// seconds, which are -1 if only the descriptor can bring work. The engine owns the descriptor, which stays the same.
minphp_status minphp_next_work(minphp_engine engine, int* descriptor, double* seconds);

// ---- Long-lived engines ----

// Notes all that scripts can change, in place of any earlier checkpoint.
minphp_status minphp_checkpoint(minphp_engine engine);
// Goes back to the checkpoint. Host functions stay. The code that has been loaded since is undeclared, but stays
// compiled.
minphp_status minphp_restore(minphp_engine engine);

// Returns a script, which stays yours, or 0 to have the source looked for.
typedef minphp_script (*minphp_script_finder)(void* data, const char* path);
// Compiled code for `include` and `require`.
minphp_status minphp_options_on_include_script(minphp_options options, minphp_script_finder finder, void* data);

// Replaces the functions and methods of a file that has been run, and runs none of it. After an error nothing has
// changed.
minphp_status minphp_reload(minphp_engine engine, const char* name, const char* text, size_t size);
minphp_status minphp_reload_file(minphp_engine engine, const char* path);

// For each call from the host. A step is the start of a function or a round of a loop, and the count is the same on
// every run. Only an engine that is made with this option counts steps; with 0 it counts them and has no limit.
minphp_status minphp_options_step_limit(minphp_options options, uint64_t steps);
minphp_status minphp_set_step_limit(minphp_engine engine, uint64_t steps);
// In the last call, or so far in the one in progress.
minphp_status minphp_steps_used(minphp_engine engine, uint64_t* steps);

// The bytes that each call from the host may print and log; 0 is no limit.
minphp_status minphp_options_output_limit(minphp_options options, size_t bytes);

// Limits a job and all that it starts, from now on; 0 is no limit. Waiting does not count towards the time.
minphp_status minphp_limit_job(minphp_engine engine, minphp_job job, double seconds, uint64_t steps);
// Ends a job and all that it has started. Their finally blocks and destructors get that many seconds; with 0, none run.
minphp_status minphp_cancel_job(minphp_engine engine, minphp_job job, double seconds);

// As minphp_poll(), but it returns once that time is spent. Those that have not had their turn come first next time.
minphp_status minphp_poll_for(minphp_engine engine, double seconds);
// Frees cycles for about that long, or with 0 until none is left. `freed`, a number of values, may be NULL.
minphp_status minphp_collect_garbage(minphp_engine engine, double seconds, size_t* freed);

#ifdef __cplusplus
}
#endif
