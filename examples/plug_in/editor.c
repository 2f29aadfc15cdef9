// A tiny editor that loads a plug-in, and gives it its user's commands: editor ./macros.so
#include "editor.h"

#include <dlfcn.h>
#include <stdio.h>

static char document[256] = "pear, fig, apple, fig";

static void replace(const char* text, size_t size) { snprintf(document, sizeof document, "%.*s", (int)size, text); }
static void show(const char* title, const char* description) { printf("[%s] %s\n", title, description); }

int main(int count, char** arguments) {
  static const Editor editor = {document, replace, show};
  static const char* const commands[] = {
      "function items(): array { return explode(', ', document()); }",
      "return implode(', ', array_unique(items()));",
      "$queue = new SplMinHeap; foreach (items() as $item) $queue->insert($item); return implode(', ', [...$queue]);",
      "function numbered() { foreach (items() as $n => $item) yield $n + 1 . '. ' . ucfirst($item); }",
      "return json_encode([...numbered()]);",
      "return file_get_contents('secrets.txt');",
      "while (true);",
      "return strtoupper(document());"};

  void* file = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
  const PlugIn* plug_in = file != NULL ? dlsym(file, "plug_in") : NULL;
  if (plug_in == NULL) {
    fprintf(stderr, "%s\n", count == 2 ? dlerror() : "Name a plug-in");
    return 1;
  }
  plug_in->start(&editor);
  for (size_t number = 0; number < sizeof commands / sizeof *commands; ++number) {
    plug_in->run_command(commands[number]);
    printf("%zu: %s\n", number + 1, document);
  }
  plug_in->stop();
  return 0;
}
