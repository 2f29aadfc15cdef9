// libxml2's input and output
//
// Inside a scope the library opens nothing itself. Each document, DTD, entity, inclusion and schema that it names is
// opened as a stream of the engine's, and so needs its grant. No catalog is read, since the library would share it
// with the whole process. The callbacks here pause the scope, so any call that reads or writes can run PHP code.
#pragma once

#include <libxml/parser.h>

#include "stdlib/io/stream.h"

namespace minphp::libxml {

// LIBXML_NO_XXE, which libxml2 has only from 2.13 on. The entity loader looks for it in a parser's `options`.
inline constexpr int no_external_entities = 1 << 23;

// What a script has set.
struct InputSettings final : PlainState<InputSettings> {
  Ref<Resource> context;
  Value loader_as_given = nullptr;
  Callable loader;
  bool is_disabled = false;
};

// Outside a scope. Null if it cannot be opened, with a warning unless a file that is to be read is simply missing.
Ref<Stream> open_uri(Vm& vm, const char* uri, std::string_view mode);
// Outside a scope: replaces the file. The count of bytes, or nothing after a warning.
std::optional<std::size_t> write_uri(Vm& vm, const char* uri, std::string_view bytes);

// A stream for the library's functions that take callbacks, such as xmlReaderForIO(). The library owns the context
// from then on, and ends it through close_stream(). That only lets go of the stream, which a script may still hold.
void* stream_context(Vm& vm, Ref<Stream> stream);
int read_stream(void* context, char* space, int size);
int write_stream(void* context, const char* bytes, int size);
int close_stream(void* context);

// For scope.cpp.
xmlParserInputBuffer* open_input(const char* uri, xmlCharEncoding encoding);
xmlOutputBuffer* open_output(const char* uri, xmlCharEncodingHandler* encoder, int compression);
void install_entity_loader();

// The working folder with a final slash, against which a document in a string finds its entities.
std::string base_folder(Vm& vm);
// A local name as an absolute path. Any other URI stays as it is.
std::string absolute_source(Vm& vm, const String& source);

}  // namespace minphp::libxml
