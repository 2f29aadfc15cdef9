// What an editor and its plug-ins agree on. The editor knows nothing of minphp.
#pragma once

#include <stddef.h>

typedef struct {
  const char* text;                                          // the document
  void (*replace)(const char* text, size_t size);            // changes it
  void (*show)(const char* title, const char* description);  // tells the user something
} Editor;

// A plug-in exports one of these, under the name `plug_in`.
typedef struct {
  void (*start)(const Editor* editor);
  void (*run_command)(const char* command);
  void (*stop)(void);
} PlugIn;
