// A plug-in that lets an editor's users write macros in PHP. A macro that returns a string replaces the document.
//
// It has minphp::core inside it, so it is one file that needs nothing installed, and it exports nothing of the engine.
#include <minphp/minphp_c.h>
#include <string.h>

#include "editor.h"

static const Editor* editor;
static minphp_engine macros;

static minphp_status document(minphp_engine engine, void* data, const minphp_value* arguments, size_t count,
                              minphp_value* result) {
  (void)data, (void)arguments, (void)count;
  *result = minphp_new_string(engine, editor->text, strlen(editor->text));
  return MINPHP_OK;
}

static void start(const Editor* host) {
  const minphp_options options = minphp_new_options();
  editor = host;
  minphp_options_memory_limit(options, 16 << 20);
  minphp_options_time_limit(options, 1);
  macros = minphp_new_engine(options);
  if (macros == 0 || minphp_define(macros, "document(): string", document, NULL, NULL) != MINPHP_OK) {
    editor->show("Macros cannot start", minphp_error_message());
  }
  minphp_free_options(options);
}

static void run_command(const char* macro) {
  minphp_value result;
  const char* text;
  size_t size;
  const minphp_status status = minphp_eval(macros, macro, &result);
  if (status == MINPHP_TIME_LIMIT) {
    editor->show("Macro stopped", "It took too long");
  } else if (status != MINPHP_OK) {
    editor->show("Macro failed", minphp_error_message());
  } else {
    if (minphp_to_string(macros, result, &text, &size) == MINPHP_OK) editor->replace(text, size);
    minphp_free(macros, result);
  }
}

static void stop(void) { minphp_free_engine(macros); }

const PlugIn plug_in = {start, run_command, stop};
