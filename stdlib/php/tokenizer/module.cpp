// The tokenizer extension, on the engine's own lexer.
#include <algorithm>

#include "stdlib/io/opening.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/syntax.h"

namespace minphp {
namespace {

constexpr std::int64_t token_parse = 1;

enum TokenSlot : std::uint8_t { Id, Text, Line, Position };

void throw_source_error(Vm& vm, const SourceMessage& message) {
  Class& klass =
      vm.registry.builtin_class(message.kind == SourceMessage::Kind::ParseError ? "ParseError" : "CompileError");
  ObjectRef error = make_throwable(vm, klass, message.text);
  slot_of(*error, ThrowableSlot::File) = String::empty_string();
  slot_of(*error, ThrowableSlot::Line) = message.line;
  vm.throw_object(std::move(error));
}

// A keyword whose text a node has kept was read as a name, as in `const LIST = 1`. So is that of `A::class`.
void mark_identifiers(const Node& root, std::vector<Token>& tokens) {
  TokenKind before = TokenKind::End;
  for (Token& token : tokens) {
    if (token.kind == TokenKind::T_CLASS && before == TokenKind::T_DOUBLE_COLON) token.kind = TokenKind::T_STRING;
    if (!is_ignorable(token.kind)) before = token.kind;
  }
  std::vector<const Node*> pending{&root};
  while (!pending.empty()) {
    const Node* node = pending.back();
    pending.pop_back();
    if (node == nullptr) continue;
    pending.insert(pending.end(), node->children().begin(), node->children().end());
    pending.push_back(node->attributes());
    const auto token = std::partition_point(tokens.begin(), tokens.end(), [node](const Token& each) {
      return std::less<>()(each.text.data(), node->text().data());
    });
    if (token == tokens.end() || token->text.data() != node->text().data()) continue;
    const bool is_keyword = token->kind == TokenKind::T_EXIT || token->kind == keyword_or_identifier(token->text);
    if (is_keyword) token->kind = TokenKind::T_STRING;
  }
}

// The tokens and the syntax tree lie outside the heap, so their room is asked for first. A token can be one byte.
bool admit_tokens(Heap& heap, std::string_view code, bool with_tree) {
  constexpr std::size_t tree_bytes_each = 64;
  const std::size_t bytes_each = sizeof(Token) + sizeof(Value) + (with_tree ? tree_bytes_each : 0);
  if (heap.used() + (code.size() * bytes_each) <= heap.limit()) return true;
  std::size_t count = 0;
  Lexer lexer(code, Lexer::Mode::Html);
  for (TokenKind kind{}; kind != TokenKind::T_HALT_COMPILER && (kind = lexer.next().kind) != TokenKind::End;) {
    if (++count * bytes_each > heap.limit()) break;
  }
  return heap.admit(count, bytes_each);
}

// Empty on failure.
std::vector<Token> tokens_of(Vm& vm, std::string_view code, std::int64_t flags) {
  if (!admit_tokens(vm.heap, code, (flags & token_parse) != 0)) return {};
  std::vector<Token> tokens = tokenize(code, Lexer::Mode::Html, vm.settings.short_open_tag);
  if ((flags & token_parse) != 0) {
    const SyntaxTree tree = parse(code, SourceKind::File, {}, vm.settings.short_open_tag);
    if (tree.root == nullptr) {
      throw_source_error(vm, tree.messages.back());
      return {};
    }
    mark_identifiers(*tree.root, tokens);
  }
  return tokens;
}

Array token_get_all(Call& call, std::string_view code, std::int64_t flags) {
  const std::vector<Token> tokens = tokens_of(call.vm(), code, flags);
  Array list(call.heap(), tokens.size());
  for (const Token& token : tokens) {
    if (!call.vm().tick()) break;
    if (is_character(token.kind)) {
      list->append(call.string(token.text));
      continue;
    }
    Array triple(call.heap(), 3);
    triple->append(static_cast<std::int64_t>(token.kind));
    triple->append(call.string(token.text));
    triple->append(token.line);
    list->append(std::move(triple));
  }
  return list;
}

String token_name(Call& call, std::int64_t id) {
  const TokenInfo* info = find_token(id);
  return call.string(info != nullptr ? info->name : "UNKNOWN");
}

String php_strip_whitespace(Call& call, std::string_view path) {
  const Ref<Stream> file = path_argument(call, 1, path) ? open_stream(call, path, "rb") : nullptr;
  const String code = file ? file->read_all(call) : String();
  if (!code) return String::empty_string();
  StringBuilder out(call.heap());
  bool follows_space = false;
  bool follows_heredoc = false;
  for (const Token& token : tokens_of(call.vm(), code, 0)) {
    const bool is_space = token.kind == TokenKind::T_WHITESPACE;
    if (std::exchange(follows_heredoc, token.kind == TokenKind::T_END_HEREDOC)) {
      out << (is_space ? "" : token.text) << '\n';
      follows_space = true;
    } else if (token.kind != TokenKind::T_COMMENT && token.kind != TokenKind::T_DOC_COMMENT) {
      out << (!is_space ? token.text : follows_space ? "" : " ");
      follows_space = is_space;
    }
  }
  return out.finish();
}

// PhpToken

Array tokenize_to_objects(Call& call, std::string_view code, std::int64_t flags) {
  Class& klass = call.called_class();
  if (klass.is(modifier::is_abstract)) instantiate(call.vm(), klass);  // for its Error, even without a token
  if (call.failed()) return {};
  const std::vector<Token> tokens = tokens_of(call.vm(), code, flags);
  Array list(call.heap(), tokens.size());
  for (const Token& token : tokens) {
    ObjectRef object = call.vm().tick() ? instantiate(call.vm(), klass) : nullptr;
    if (!object) break;
    object->slot(Id) = static_cast<std::int64_t>(token.kind);
    object->slot(Text) = call.string(token.text);
    object->slot(Line) = token.line;
    object->slot(Position) = token.text.data() - code.data();
    list->append(std::move(object));
  }
  return list;
}

void construct_token(Call& call, std::int64_t id, const String& text, std::int64_t line, std::int64_t position) {
  Object& self = call.self();
  self.slot(Id).dereferenced() = id;
  self.slot(Text).dereferenced() = text;
  self.slot(Line).dereferenced() = line;
  self.slot(Position).dereferenced() = position;
}

// Undefined, with an Error, if the script has unset it.
const Value& field(Call& call, TokenSlot slot) {
  const Value& value = call.self().slot(slot).dereferenced();
  if (value.is_undefined()) {
    call.vm().throw_error("Typed property PhpToken::$", slot == Id ? "id" : "text",
                          " must not be accessed before initialization");
  }
  return value;
}

bool has_id_or_text(Call& call, const Value& kind) {
  const Value& own = field(call, kind.is_int() ? Id : Text);
  if (own.is_undefined()) return false;
  return kind.is_int() ? own.as_int() == kind.as_int() : own.as_string() == kind.as_string();
}

Result<bool> is_of_kind(Call& call, const Value& kind) {
  if (kind.is_int() || kind.is_string()) return has_id_or_text(call, kind);
  if (!kind.is_array()) return call.type_error(1, "must be of type string|int|array, ", value_name(kind), " given");
  for (const auto [key, element] : kind.as_array()) {
    const Value& each = element.dereferenced();
    if (!each.is_int() && !each.is_string()) {
      return call.type_error(1, "must only have elements of type string|int, ", value_name(each), " given");
    }
    if (has_id_or_text(call, each) || call.failed()) return true;
  }
  return false;
}

bool is_token_ignorable(Call& call) {
  const Value& id = field(call, Id);
  const TokenInfo* info = id.is_int() ? find_token(id.as_int()) : nullptr;
  return info != nullptr && is_ignorable(info->kind);
}

Value get_token_name(Call& call) {
  const Value& id = field(call, Id);
  if (!id.is_int()) return {};
  if (id.as_int() < 256) return String::of_byte(static_cast<char>(id.as_int()));
  const TokenInfo* info = find_token(id.as_int());
  return info != nullptr ? call.string(info->name) : Value(nullptr);
}

Value token_text(Call& call) { return field(call, Text); }

constexpr auto functions =
    builtin_table(builtin<token_get_all>("token_get_all(string $code, int $flags = 0): array"),
                  builtin<php_strip_whitespace>("php_strip_whitespace(string $filename): string"),
                  builtin<token_name>("token_name(int $id): string"));

constexpr auto token_members = builtin_table(
    member("public int $id"), member("public string $text"), member("public int $line"), member("public int $pos"),
    builtin<tokenize_to_objects>("static tokenize(string $code, int $flags = 0): array"),
    builtin<construct_token>("final __construct(int $id, string $text, int $line = -1, int $pos = -1)"),
    builtin<is_of_kind>("is($kind): bool"), builtin<is_token_ignorable>("isIgnorable(): bool"),
    builtin<get_token_name>("getTokenName(): ?string"), builtin<token_text>("__toString(): string"));

constexpr auto classes = builtin_table(builtin_class("class PhpToken implements Stringable", token_members));

template <std::size_t... row>
consteval auto token_constants(std::index_sequence<row...> /*rows*/) {
  return std::array{constant(token_table[row].name, token_table[row].kind)...,
                    constant("T_PAAMAYIM_NEKUDOTAYIM", TokenKind::T_DOUBLE_COLON),
                    constant("TOKEN_PARSE", token_parse)};
}
constexpr auto constants = token_constants(std::make_index_sequence<token_table.size()>());

constexpr Builtins tokenizer_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&tokenizer_builtins};

}  // namespace

extern constexpr Module tokenizer_module{"tokenizer", parts};

}  // namespace minphp
