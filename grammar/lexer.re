// The lexer's patterns, a block for each mode. The source has no terminator: a read past its end gives NUL, which no
// pattern takes but `*`, and a block is never entered at the end. Each block reads through `at`, a copy of the
// cursor that can stay in a register.

#include "grammar/lexer.h"
#include "grammar/number_literal.h"

namespace minphp {

using enum TokenKind;

/*!re2c
  re2c:api = custom;
  re2c:api:style = free-form;
  re2c:yyfill:enable = 0;
  re2c:bit-vectors = 1;
  re2c:define:YYCTYPE = "unsigned char";
  re2c:define:YYPEEK = "static_cast<unsigned char>(peek(at))";
  re2c:define:YYSKIP = "cursor_ = ++at;";
  re2c:define:YYBACKUP = "marker = at;";
  re2c:define:YYRESTORE = "cursor_ = at = marker;";
  re2c:define:YYSHIFT = "cursor_ = at += @@{shift};";

  letter = [a-zA-Z_\x80-\xff];
  label = letter (letter | [0-9])*;
  name_tail = ("\\" label)+;

  digits = [0-9]+ ("_" [0-9]+)*;
  integer = digits
          | '0x' [0-9a-fA-F]+ ("_" [0-9a-fA-F]+)*
          | '0o' [0-7]+ ("_" [0-7]+)*
          | '0b' [01]+ ("_" [01]+)*;
  fraction = digits? "." digits | digits ".";
  real = fraction | (digits | fraction) 'e' [+-]? digits;

  blanks = [ \t]*;
  newline = "\r\n" | [\r\n];
  space = [ \t\r\n];
  rest_of_line = [^\x00\r\n]* [\r\n];
  gap = space
      | "/*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/"
      | "//" rest_of_line
      | "#" ([\r\n] | [^[\x00\r\n] rest_of_line);

  punctuation = [;:,.|^&+\-/*=%!~$<>?@()[\]];
*/

TokenKind Lexer::scan_html() {
  const char* at = cursor_;
  const char* marker = nullptr;
  /*!re2c
    "<?="                     { return become(Mode::Code, T_OPEN_TAG_WITH_ECHO); }
    '<?php' ([ \t] | newline) { return become(Mode::Code, multiline(T_OPEN_TAG)); }
    '<?php'                   { return cursor_ == end_ ? become(Mode::Code, T_OPEN_TAG) : short_tag(); }
    "<?"                      { return short_tag(); }
    *                         { return inline_html(); }
  */
}

TokenKind Lexer::scan_code() {
  const char* at = cursor_;
  const char* marker = nullptr;
  /*!re2c
    space+        { return multiline(T_WHITESPACE); }
    "#" | "//"    { return line_comment(); }
    "/*"          { return block_comment(); }
    "?>" newline? { return become(Mode::Html, multiline(T_CLOSE_TAG)); }

    'die'                                    { return T_EXIT; }
    'yield' gap+ 'from' (letter | [0-9])     { cursor_ = start_ + 5; return T_YIELD; }
    'yield' gap+ 'from'                      { return multiline(T_YIELD_FROM); }
    'enum' gap+ ('extends' | 'implements')   { cursor_ = start_ + 4; return T_STRING; }
    'enum' gap+ letter                       { cursor_ = start_ + 4; return T_ENUM; }
    'public(set)'                            { return T_PUBLIC_SET; }
    'protected(set)'                         { return T_PROTECTED_SET; }
    'private(set)'                           { return T_PRIVATE_SET; }

    label                 { return keyword_or_identifier(text()); }
    'namespace' name_tail { return T_NAME_RELATIVE; }
    label name_tail       { return T_NAME_QUALIFIED; }
    name_tail             { return T_NAME_FULLY_QUALIFIED; }
    "$" label             { return T_VARIABLE; }

    integer { return fits_int(text()) ? T_LNUMBER : T_DNUMBER; }
    real    { return T_DNUMBER; }

    'b'? "'"  { return single_quoted(); }
    'b'? "\"" { return double_quoted(); }
    "`"       { return become(Mode::Backticks, character_token('`')); }
    'b'? "<<<" blanks (label | "'" label "'" | "\"" label "\"") newline { return heredoc_start(); }

    "(" blanks ('int' | 'integer') blanks ")"           { return T_INT_CAST; }
    "(" blanks ('float' | 'double' | 'real') blanks ")" { return T_DOUBLE_CAST; }
    "(" blanks ('string' | 'binary') blanks ")"         { return T_STRING_CAST; }
    "(" blanks ('bool' | 'boolean') blanks ")"          { return T_BOOL_CAST; }
    "(" blanks 'array' blanks ")"                       { return T_ARRAY_CAST; }
    "(" blanks 'object' blanks ")"                      { return T_OBJECT_CAST; }
    "(" blanks 'unset' blanks ")"                       { return T_UNSET_CAST; }
    "(" blanks 'void' blanks ")"                        { return T_VOID_CAST; }

    // The parser looks one token ahead: too little to tell `A&B $x` from `A &$x`.
    "&" gap* ("$" | "...") { cursor_ = start_ + 1; return T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG; }
    "&"                    { return T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG; }

    "->"        { return enter(Mode::Property, T_OBJECT_OPERATOR); }
    "?->"       { return enter(Mode::Property, T_NULLSAFE_OBJECT_OPERATOR); }
    "{"         { return enter(Mode::Code, character_token('{')); }
    "}"         { return leave(character_token('}')); }
    "#["        { return T_ATTRIBUTE; }
    "+="        { return T_PLUS_EQUAL; }
    "-="        { return T_MINUS_EQUAL; }
    "*="        { return T_MUL_EQUAL; }
    "/="        { return T_DIV_EQUAL; }
    ".="        { return T_CONCAT_EQUAL; }
    "%="        { return T_MOD_EQUAL; }
    "&="        { return T_AND_EQUAL; }
    "|="        { return T_OR_EQUAL; }
    "^="        { return T_XOR_EQUAL; }
    "<<="       { return T_SL_EQUAL; }
    ">>="       { return T_SR_EQUAL; }
    "**="       { return T_POW_EQUAL; }
    "??="       { return T_COALESCE_EQUAL; }
    "||"        { return T_BOOLEAN_OR; }
    "&&"        { return T_BOOLEAN_AND; }
    "=="        { return T_IS_EQUAL; }
    "!=" | "<>" { return T_IS_NOT_EQUAL; }
    "==="       { return T_IS_IDENTICAL; }
    "!=="       { return T_IS_NOT_IDENTICAL; }
    "<="        { return T_IS_SMALLER_OR_EQUAL; }
    ">="        { return T_IS_GREATER_OR_EQUAL; }
    "<=>"       { return T_SPACESHIP; }
    "<<"        { return T_SL; }
    ">>"        { return T_SR; }
    "++"        { return T_INC; }
    "--"        { return T_DEC; }
    "=>"        { return T_DOUBLE_ARROW; }
    "::"        { return T_DOUBLE_COLON; }
    "\\"        { return T_NS_SEPARATOR; }
    "..."       { return T_ELLIPSIS; }
    "??"        { return T_COALESCE; }
    "**"        { return T_POW; }
    "|>"        { return T_PIPE; }
    punctuation { return character_token(*start_); }
    *           { return T_BAD_CHARACTER; }
  */
}

TokenKind Lexer::scan_property() {
  const char* at = cursor_;
  const char* marker = nullptr;
  /*!re2c
    space+     { return multiline(T_WHITESPACE); }
    "#" | "//" { return line_comment(); }
    "/*"       { return block_comment(); }
    "->"       { return T_OBJECT_OPERATOR; }
    "?->"      { return T_NULLSAFE_OBJECT_OPERATOR; }
    label      { return leave(T_STRING); }
    *          { cursor_ = start_; leave(End); return scan(); }
  */
}

TokenKind Lexer::scan_variable_name() {
  const char* at = cursor_;
  const char* marker = nullptr;
  mode_ = Mode::Code;
  /*!re2c
    label / [[}] { return T_STRING_VARNAME; }
    *            { cursor_ = start_; return scan_code(); }
  */
}

TokenKind Lexer::scan_offset() {
  const char* at = cursor_;
  const char* marker = nullptr;
  /*!re2c
    integer               { return T_NUM_STRING; }
    label                 { return T_STRING; }
    "$" label             { return T_VARIABLE; }
    "]"                   { return leave(character_token(']')); }
    punctuation | [{}"`]  { return character_token(*start_); }
    space | [\\'#]        { cursor_ = start_; return leave(T_ENCAPSED_AND_WHITESPACE); }
    *                     { return T_BAD_CHARACTER; }
  */
}

// Between double quotes or backticks, or in a heredoc.
TokenKind Lexer::scan_template() {
  const char* at = cursor_;
  const char* marker = nullptr;
  /*!re2c
    "${"                      { return enter(Mode::VariableName, T_DOLLAR_OPEN_CURLY_BRACES); }
    "{" / "$"                 { return enter(Mode::Code, T_CURLY_OPEN); }
    "$" label / "["           { return enter(Mode::Offset, T_VARIABLE); }
    "$" label / "->" letter   { return enter(Mode::Property, T_VARIABLE); }
    "$" label / "?->" letter  { return enter(Mode::Property, T_VARIABLE); }
    "$" label                 { return T_VARIABLE; }
    *                         { if (mode_ == Mode::Heredoc) return heredoc_text();
                                return quoted_text(mode_ == Mode::Backticks ? '`' : '"'); }
  */
}

}  // namespace minphp
