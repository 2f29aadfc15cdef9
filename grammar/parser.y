// PHP 8.5's syntax. The build puts a %token line for each row of tokens.def in front of this file.
//
// The shape of the rules is visible to users in two ways. A syntax error lists the tokens of the state that the parser
// is in, and some nodes take the lexer's line, which depends on whether a rule needs to look ahead.
//
// Each rule that a token passes through takes time, so the commonest lists spell out their items.
//
// automaton.h runs the rules. There $$ is the same place as $1, so an action reads $1 before it writes $$.

%require "3.8"
%expect 0

%code {
#include "grammar/automaton.h"
#include "grammar/modifier_rules.h"
#include "grammar/parser_actions.h"
#include "grammar/string_literal.h"

using namespace minphp;
using namespace minphp::parser_actions;
using Magic = minphp::MagicConstant;
using enum NodeKind;
using Op = BinaryOperator;
using Target = ModifierTarget;

template <typename Enum>
static std::uint32_t flags_of(Enum value) {
  return static_cast<std::uint32_t>(value);
}
}

// From the loosest binding to the tightest.
%precedence "throw"
%precedence ARROW_FUNCTION
%precedence "include" "include_once" "require" "require_once"
%left "or"
%left "xor"
%left "and"
%precedence "print"
%precedence "yield"
%precedence "=>"
%precedence "yield from"
%precedence '=' "+=" "-=" "*=" "/=" ".=" "%=" "&=" "|=" "^=" "<<=" ">>=" "**=" "??="
%left '?' ':'
%right "??"
%left "||"
%left "&&"
%left '|'
%left '^'
%left "&" T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG
%nonassoc "==" "!=" "===" "!==" "<=>"
%nonassoc '<' "<=" '>' ">="
%left "|>"
%left '.'
%left "<<" ">>"
%left '+' '-'
%left '*' '/' '%'
%precedence '!'
%precedence "instanceof"
%precedence '~' '@'
%right "**"
%precedence "clone"
%precedence IF_WITHOUT_ELSE
%precedence "elseif"
%precedence "else"

%type <lexeme> ':' ';' '`' keyword identifier doc_comment function_name namespace_name import_name import_path
%type <lexeme> function fn case_separator modifier_keyword constant_keyword
%type <number> line returns_reference by_reference variadic import_kind cast assign_operator magic_constant
%type <number> class_modifier class_modifiers anonymous_class_modifiers anonymous_class_prefix member_modifier
%type <number> property_modifiers method_modifiers constant_modifiers parameter_modifiers hook_modifiers
%type <node> program top_statements top_statement top_declaration declaration statements inner_declaration statement
%type <node> block
%type <node> name class_name class_names attributes bracketed_attributes attribute_group attribute
%type <node> imports import group_imports group_import mixed_imports mixed_import definitions definition
%type <node> if_branches if_statement colon_if_branches while_body for_body foreach_body declare_body foreach_target
%type <node> for_expressions for_conditions for_list void_cast switch_body cases catches caught_classes caught_variable
%type <node> finally echo_list echo_item global_list global_item static_list static_item unset_list unset_item
%type <node> function_declaration closure parameters parameter_list attributed_parameter parameter captures
%type <node> capture_list capture return_type
%type <node> optional_type type single_type union_type union_member intersection_type
%type <node> result_type single_result_type union_result_type union_result_member intersection_result_type
%type <node> class_declaration anonymous_class parent interfaces parent_interfaces backing_type class_body members
%type <node> member attributable_member member_modifiers method_body properties property hooked_property
%type <node> hook_block optional_hooks hooks hook hook_parameters hook_body class_constants class_constant case_value
%type <node> trait_rules trait_rule_list trait_rule trait_alias trait_method qualified_trait_method
%type <node> expression optional_expression arguments optional_arguments argument_list argument special_argument
%type <node> clone_arguments clone_argument_list match_arms match_arm_list match_arm match_conditions isset_list
%type <node> isset_item new_with_arguments class_reference class_variable call callee
%type <node> variable element variable_name computed_variable_name plain_variable static_property
%type <node> method_name property_name
%type <node> dereferenceable indexable heredoc dereferenceable_scalar constant class_constant_fetch
%type <node> array_items array_item_list array_item short_array list_pattern
%type <node> command template interpolation interpolated_key text

%%

program: top_statements;

/* Names */

keyword:
  "include" | "include_once" | "eval" | "require" | "require_once" | "or" | "xor" | "and" | "print" | "yield"
| "instanceof" | "new" | "clone" | "exit" | "if" | "elseif" | "else" | "endif" | "echo" | "do" | "while" | "endwhile"
| "for" | "endfor" | "foreach" | "endforeach" | "declare" | "enddeclare" | "as" | "switch" | "endswitch" | "case"
| "default" | "match" | "break" | "continue" | "goto" | "function" | "fn" | "const" | "return" | "try" | "catch"
| "finally" | "throw" | "use" | "insteadof" | "global" | "var" | "unset" | "isset" | "empty" | "class" | "trait"
| "interface" | "enum" | "extends" | "implements" | "namespace" | "list" | "array" | "callable" | "__LINE__"
| "__FILE__" | "__DIR__" | "__CLASS__" | "__TRAIT__" | "__METHOD__" | "__FUNCTION__" | "__PROPERTY__" | "__NAMESPACE__"
;

modifier_keyword: "static" | "abstract" | "final" | "private" | "protected" | "public" | "readonly";

identifier:
  T_STRING
| keyword          { $$ = keyword_as_identifier(tree, $1); }
| modifier_keyword
;

name:
  T_STRING               { $$ = tree.name($1); }
| T_NAME_QUALIFIED       { $$ = tree.name($1); }
| T_NAME_FULLY_QUALIFIED { $$ = tree.name($1.without_prefix(1), NameKind::FullyQualified); }
| T_NAME_RELATIVE        { $$ = tree.name($1.without_prefix(sizeof "namespace"), NameKind::Relative); }
;

class_name:
  name
| "static" { $$ = keyword_name(tree, "static"); }
;

class_names:
  class_name                 { $$ = tree.list({$1}); }
| class_names ',' class_name { $$ = tree.append($1, $3); }
;

/* Small pieces */

line: %empty { $$ = tree.position().line; };
doc_comment: %empty { $$ = tokens.take_doc_comment(); };
optional_comma: %empty | ',';
ampersand: "&" | T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG;

attributes:
  bracketed_attributes            { $$ = tree.list({$1}); }
| attributes bracketed_attributes { $$ = tree.append($1, $2); }
;

/* A closure among the arguments must not take the doc comment of the declaration. */
bracketed_attributes:
  "#[" doc_comment attribute_group optional_comma ']' { $$ = $3; tokens.restore_doc_comment($2); }
;

attribute_group:
  attribute                     { $$ = tree.list({$1}); }
| attribute_group ',' attribute { $$ = tree.append($1, $3); }
;

attribute:
  class_name           { $$ = tree.node(Attribute, {$1, nullptr}); }
| class_name arguments { $$ = tree.node(Attribute, {$1, $2}); }
;

/* The top level of a file */

top_statements:
  %empty                       { $$ = tree.list(); }
| top_statements top_statement { $$ = tree.append($1, $2); }
;

top_statement:
  statement
| top_declaration
| attributes top_declaration     { $$ = with_attributes($2, $1); }
| "__halt_compiler" '(' ')' ';'  { $$ = halt_compiler(tree, tokens); }
| "namespace" namespace_name ';' doc_comment
    { $$ = tree.named(Namespace, $2, {nullptr}); }
| "namespace" namespace_name doc_comment '{' top_statements '}'
    { $$ = tree.named(Namespace, $2, {$5}); }
| "namespace" doc_comment '{' top_statements '}'
    { $$ = tree.node(Namespace, {$4}); }
| "use" imports ';'
    { $$ = $2; }
| "use" import_kind imports ';'
    { $$ = finish_imports(tree, $3, $2); }
| "use" import_path "\\" '{' mixed_imports optional_comma '}' ';'
    { $$ = at_line(finish_imports(tree, $5, 0, $2.text()), $2.line); }
| "use" import_kind import_path "\\" '{' group_imports optional_comma '}' ';'
    { $$ = at_line(finish_imports(tree, $6, $2, $3.text()), $3.line); }
;

top_declaration:
  declaration
| "const" definitions ';' { $$ = tree.headed_copy(Constants, *$2); }
;

declaration: function_declaration | class_declaration;

namespace_name: identifier | T_NAME_QUALIFIED;

import_kind:
  "function" { $$ = flags_of(ImportKind::Function); }
| "const"    { $$ = flags_of(ImportKind::Constant); }
;

import_name: T_STRING | T_NAME_QUALIFIED;

import_path:
  import_name
| T_NAME_FULLY_QUALIFIED { $$ = $1.without_prefix(1); }
;

imports:
  import             { $$ = tree.list(Use, {$1}); }
| imports ',' import { $$ = tree.append($1, $3); }
;

import:
  import_path               { $$ = tree.named(Import, $1, {nullptr}); }
| import_path "as" T_STRING { $$ = tree.named(Import, $1, {tree.string($3)}); }
;

group_imports:
  group_import                   { $$ = tree.list(Use, {$1}); }
| group_imports ',' group_import { $$ = tree.append($1, $3); }
;

group_import:
  import_name               { $$ = tree.named(Import, $1, {nullptr}); }
| import_name "as" T_STRING { $$ = tree.named(Import, $1, {tree.string($3)}); }
;

mixed_imports:
  mixed_import                   { $$ = tree.list(Use, {$1}); }
| mixed_imports ',' mixed_import { $$ = tree.append($1, $3); }
;

mixed_import:
  group_import
| import_kind group_import { $$ = tree.with_flags($2, $1); }
;

definitions:
  definition                 { $$ = tree.list({$1}); }
| definitions ',' definition { $$ = tree.append($1, $3); }
;

definition:
  T_STRING '=' expression doc_comment { $$ = with_doc_comment(tree.named(Definition, $1, {$3, nullptr}), $4); }
;

/* Statements */

statements:
  %empty                       { $$ = tree.list(); }
| statements statement         { $$ = tree.append($1, $2); }
| statements inner_declaration { $$ = tree.append($1, $2); }
;

inner_declaration:
  declaration
| attributes declaration { $$ = with_attributes($2, $1); }
| "__halt_compiler" '(' ')' ';'
    { $$ = nullptr; tree.compile_error("__HALT_COMPILER() can only be used from the outermost scope"); }
;

block: '{' statements '}' { $$ = $2; };

statement:
  block
| if_statement
| ';'                                       { $$ = nullptr; }
| expression ';'
| "(void)" expression ';'                   { $$ = tree.node(Cast, CastKind::Void, {$2}); }
| T_INLINE_HTML                             { $$ = tree.node(Echo, {tree.string($1)}); }
| "echo" echo_list ';'                      { $$ = $2; }
| "global" global_list ';'                  { $$ = $2; }
| "static" static_list ';'                  { $$ = $2; }
| "unset" '(' unset_list optional_comma ')' ';' { $$ = $3; }
| "break" optional_expression ';'           { $$ = tree.node(Break, {$2}); }
| "continue" optional_expression ';'        { $$ = tree.node(Continue, {$2}); }
| "return" optional_expression ';'          { $$ = tree.node(Return, {$2}); }
| "goto" T_STRING ';'                       { $$ = tree.named(Goto, $2); }
| T_STRING ':'                              { $$ = tree.named(Label, $1); }
| "try" block catches finally               { $$ = tree.node(Try, {$2, $3, $4}); }
| "switch" '(' expression ')' switch_body   { $$ = tree.node(Switch, {$3, $5}); }
| "declare" '(' definitions ')' declare_body { $$ = tree.node(Declare, {$3, $5}); }
| "while" '(' expression ')' while_body     { $$ = tree.node(While, {$3, $5}); }
| "do" statement "while" '(' expression ')' ';'
    { $$ = tree.node(DoWhile, {$2, $5}); }
| "for" '(' for_expressions ';' for_conditions ';' for_expressions ')' for_body
    { $$ = tree.node(For, {$3, $5, $7, $9}); }
| "foreach" '(' expression "as" foreach_target ')' foreach_body
    { $$ = tree.node(Foreach, {$3, $5, nullptr, $7}); }
| "foreach" '(' expression "as" foreach_target "=>" foreach_target ')' foreach_body
    { $$ = tree.node(Foreach, {$3, $7, $5, $9}); }
;

if_statement:
  if_branches %prec IF_WITHOUT_ELSE
| if_branches "else" statement { $$ = tree.append($1, tree.node(Branch, {nullptr, $3})); }
| colon_if_branches "endif" ';'
| colon_if_branches "else" ':' statements "endif" ';' { $$ = tree.append($1, tree.node(Branch, {nullptr, $4})); }
;

if_branches:
  "if" '(' expression ')' statement                 { $$ = tree.list(If, {tree.node(Branch, {$3, $5})}); }
| if_branches "elseif" '(' expression ')' statement { $$ = tree.append($1, tree.node(Branch, {$4, $6})); }
;

colon_if_branches:
  "if" '(' expression ')' ':' statements                       { $$ = tree.list(If, {tree.node(Branch, {$3, $6})}); }
| colon_if_branches "elseif" '(' expression ')' ':' statements { $$ = tree.append($1, tree.node(Branch, {$4, $7})); }
;

while_body:   statement | ':' statements "endwhile" ';'   { $$ = $2; };
for_body:     statement | ':' statements "endfor" ';'     { $$ = $2; };
foreach_body: statement | ':' statements "endforeach" ';' { $$ = $2; };
declare_body: statement | ':' statements "enddeclare" ';' { $$ = $2; };

for_expressions:
  %empty { $$ = nullptr; }
| for_list
;

// The last condition is used, so it cannot be cast to void.
for_conditions:
  %empty                  { $$ = nullptr; }
| expression              { $$ = tree.list({$1}); }
| for_list ',' expression { $$ = tree.append($1, $3); }
;

for_list:
  expression              { $$ = tree.list({$1}); }
| void_cast               { $$ = tree.list({$1}); }
| for_list ',' expression { $$ = tree.append($1, $3); }
| for_list ',' void_cast  { $$ = tree.append($1, $3); }
;

void_cast: "(void)" expression { $$ = tree.node(Cast, CastKind::Void, {$2}); };

foreach_target:
  variable
| ampersand variable { $$ = tree.node(ByReference, {$2}); }
| list_pattern
| short_array
;

switch_body:
  '{' cases '}'                 { $$ = $2; }
| '{' ';' cases '}'             { $$ = $3; }
| ':' cases "endswitch" ';'     { $$ = $2; }
| ':' ';' cases "endswitch" ';' { $$ = $3; }
;

cases:
  %empty                                            { $$ = tree.list(); }
| cases "case" expression case_separator statements { $$ = tree.append($1, switch_case(tree, $3, $4, $5)); }
| cases "default" case_separator statements         { $$ = tree.append($1, switch_case(tree, nullptr, $3, $4)); }
;

case_separator: ':' | ';';

catches:
  %empty { $$ = tree.list(); }
| catches "catch" '(' caught_classes caught_variable ')' block { $$ = tree.append($1, tree.node(Catch, {$4, $5, $7})); }
;

caught_classes:
  class_name                    { $$ = tree.list({$1}); }
| caught_classes '|' class_name { $$ = tree.append($1, $3); }
;

caught_variable:
  %empty     { $$ = nullptr; }
| T_VARIABLE { $$ = tree.string($1.without_prefix(1)); }
;

finally:
  %empty          { $$ = nullptr; }
| "finally" block { $$ = $2; }
;

echo_list:
  echo_item               { $$ = tree.list({$1}); }
| echo_list ',' echo_item { $$ = tree.append($1, $3); }
;

echo_item: expression { $$ = tree.node(Echo, {$1}); };

global_list:
  global_item                 { $$ = tree.list({$1}); }
| global_list ',' global_item { $$ = tree.append($1, $3); }
;

global_item: plain_variable { $$ = tree.node(Global, {$1}); };

static_list:
  static_item                 { $$ = tree.list({$1}); }
| static_list ',' static_item { $$ = tree.append($1, $3); }
;

static_item:
  T_VARIABLE                { $$ = tree.named(StaticVariable, $1.without_prefix(1), {nullptr}); }
| T_VARIABLE '=' expression { $$ = tree.named(StaticVariable, $1.without_prefix(1), {$3}); }
;

unset_list:
  unset_item                { $$ = tree.list({$1}); }
| unset_list ',' unset_item { $$ = tree.append($1, $3); }
;

unset_item: variable { $$ = tree.node(Unset, {$1}); };

/* Functions */

function_declaration:
  function returns_reference function_name doc_comment parameters return_type block
    { $$ = declare(tree, tree.named(Function, $3, {$5, nullptr, $7, $6}), $1.line, $2, $4); }
;

// Rules of their own, so that `f(function [` is taken for a faulty closure and not for a faulty named argument.
function: "function";
fn: "fn";

function_name: T_STRING | "readonly";

closure:
  function returns_reference doc_comment parameters captures return_type block
    { $$ = declare(tree, tree.headed(Closure, {$4, $5, $7, $6}), $1.line, $2, $3); }
| fn returns_reference doc_comment parameters return_type "=>" expression %prec ARROW_FUNCTION
    { $$ = declare(tree, tree.headed(ArrowFunction, {$4, nullptr, $7, $5}), $1.line, $2, $3); }
;

returns_reference:
  %empty    { $$ = 0; }
| ampersand { $$ = modifier::by_reference; }
;

parameters:
  '(' ')'                               { $$ = tree.list(); }
| '(' parameter_list optional_comma ')' { $$ = $2; }
;

parameter_list:
  attributed_parameter                    { $$ = tree.list({$1}); }
| parameter_list ',' attributed_parameter { $$ = tree.append($1, $3); }
;

attributed_parameter:
  parameter
| attributes parameter { $$ = with_attributes($2, $1); }
;

parameter:
  parameter_modifiers optional_type by_reference variadic T_VARIABLE doc_comment optional_hooks
    { $$ = with_doc_comment(tree.with_flags(parameter(tree, $2, $5, nullptr, $7), $1 | $3 | $4), $6); }
| parameter_modifiers optional_type by_reference variadic T_VARIABLE doc_comment '=' expression optional_hooks
    { $$ = with_doc_comment(tree.with_flags(parameter(tree, $2, $5, $8, $9), $1 | $3 | $4), $6); }
;

by_reference:
  %empty { $$ = 0; }
| "&"    { $$ = modifier::by_reference; }
;

variadic:
  %empty { $$ = 0; }
| "..."  { $$ = modifier::is_variadic; }
;

captures:
  %empty                                    { $$ = nullptr; }
| "use" '(' capture_list optional_comma ')' { $$ = $3; }
;

capture_list:
  capture                  { $$ = tree.list({$1}); }
| capture_list ',' capture { $$ = tree.append($1, $3); }
;

capture:
  T_VARIABLE           { $$ = tree.named(Capture, $1.without_prefix(1)); }
| ampersand T_VARIABLE { $$ = tree.with_flags(tree.named(Capture, $2.without_prefix(1)), modifier::by_reference); }
;

/* Types. Those of parameters and properties leave out `static`, which would read as a modifier there. */

optional_type:
  %empty { $$ = nullptr; }
| type
;

type:
  single_type
| '?' single_type { $$ = tree.node(NullableType, {$2}); }
| union_type
| intersection_type
;

single_type:
  name
| "array"    { $$ = keyword_name(tree, "array"); }
| "callable" { $$ = keyword_name(tree, "callable"); }
;

union_type:
  union_member '|' union_member { $$ = tree.list(UnionType, {$1, $3}); }
| union_type '|' union_member   { $$ = tree.append($1, $3); }
;

union_member:
  single_type
| '(' intersection_type ')' { $$ = $2; }
;

intersection_type:
  single_type T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG single_type
    { $$ = tree.list(IntersectionType, {$1, $3}); }
| intersection_type T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG single_type { $$ = tree.append($1, $3); }
;

return_type:
  %empty          { $$ = nullptr; }
| ':' result_type { $$ = $2; }
;

result_type:
  single_result_type
| '?' single_result_type { $$ = tree.node(NullableType, {$2}); }
| union_result_type
| intersection_result_type
;

single_result_type:
  single_type
| "static" { $$ = keyword_name(tree, "static"); }
;

union_result_type:
  union_result_member '|' union_result_member { $$ = tree.list(UnionType, {$1, $3}); }
| union_result_type '|' union_result_member   { $$ = tree.append($1, $3); }
;

union_result_member:
  single_result_type
| '(' intersection_result_type ')' { $$ = $2; }
;

intersection_result_type:
  single_result_type T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG single_result_type
    { $$ = tree.list(IntersectionType, {$1, $3}); }
| intersection_result_type T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG single_result_type
    { $$ = tree.append($1, $3); }
;

/* Classes */

class_declaration:
  "class" T_STRING parent interfaces doc_comment class_body
    { $$ = declare(tree, tree.named(Class, $2, {$3, $4, $6, nullptr}), $1.line, 0, $5); }
| class_modifiers "class" T_STRING parent interfaces doc_comment class_body
    { $$ = declare(tree, tree.named(Class, $3, {$4, $5, $7, nullptr}), $2.line, $1, $6); }
| "interface" T_STRING parent_interfaces doc_comment class_body
    { $$ = declare(tree, tree.named(Class, $2, {nullptr, $3, $5, nullptr}), $1.line, modifier::is_interface, $4); }
| "trait" T_STRING doc_comment class_body
    { $$ = declare(tree, tree.named(Class, $2, {nullptr, nullptr, $4, nullptr}), $1.line, modifier::is_trait, $3); }
| "enum" T_STRING backing_type interfaces doc_comment class_body
    { $$ = declare(tree, tree.named(Class, $2, {nullptr, $4, $6, $3}), $1.line, modifier::is_enum, $5); }
;

anonymous_class:
  anonymous_class_prefix "class" optional_arguments parent interfaces doc_comment class_body
    { Node* declaration = tree.headed(Class, {$4, $5, $7, nullptr});
      $$ = tree.node(New, {declare(tree, declaration, $2.line, $1 | modifier::is_anonymous, $6), $3}); }
;

class_modifier:
  "abstract" { $$ = modifier::is_abstract; }
| "final"    { $$ = modifier::is_final; }
| "readonly" { $$ = modifier::is_readonly; }
;

class_modifiers:
  class_modifier
| class_modifiers class_modifier { $$ = add_modifier(tree, Target::Class, $1, $2); }
;

anonymous_class_prefix:
  %empty { $$ = 0; }
| anonymous_class_modifiers
;

anonymous_class_modifiers:
  class_modifier                           { $$ = add_modifier(tree, Target::AnonymousClass, 0, $1); }
| anonymous_class_modifiers class_modifier { $$ = add_modifier(tree, Target::AnonymousClass, $1, $2); }
;

parent:            %empty { $$ = nullptr; } | "extends" class_name     { $$ = $2; };
interfaces:        %empty { $$ = nullptr; } | "implements" class_names { $$ = $2; };
parent_interfaces: %empty { $$ = nullptr; } | "extends" class_names    { $$ = $2; };
backing_type:      %empty { $$ = nullptr; } | ':' result_type          { $$ = $2; };

class_body: '{' members '}' { $$ = $2; };

members:
  %empty         { $$ = tree.list(); }
| members member { $$ = tree.append($1, $2); }
;

member:
  attributable_member
| attributes attributable_member { $$ = with_attributes($2, $1); }
| "use" class_names trait_rules  { $$ = tree.node(UseTraits, {$2, $3}); }
;

attributable_member:
  property_modifiers optional_type properties ';'
    { $$ = tree.with_flags(tree.headed(Properties, {$2, $3}), $1); }
| property_modifiers optional_type hooked_property
    { $$ = tree.with_flags(tree.headed(Properties, {$2, tree.list({$3})}), $1); }
| constant_modifiers "const" class_constants ';'
    { $$ = tree.with_flags(tree.headed(ClassConstants, {nullptr, $3}), $1); }
| constant_modifiers "const" result_type class_constants ';'
    { $$ = at_line(tree.with_flags(tree.headed(ClassConstants, {$3, $4}), $1), $4->line); }
| method_modifiers function returns_reference identifier doc_comment parameters return_type method_body
    { $$ = declare(tree, tree.named(Method, $4, {$6, nullptr, $8, $7}), $2.line, $1 | $3, $5); }
| "case" doc_comment identifier case_value ';'
    { $$ = with_doc_comment(tree.named(EnumCase, $3, {$4}), $2); }
;

member_modifier:
  "public"         { $$ = modifier::is_public; }
| "protected"      { $$ = modifier::is_protected; }
| "private"        { $$ = modifier::is_private; }
| "public(set)"    { $$ = modifier::public_set; }
| "protected(set)" { $$ = modifier::protected_set; }
| "private(set)"   { $$ = modifier::private_set; }
| "static"         { $$ = modifier::is_static; }
| "abstract"       { $$ = modifier::is_abstract; }
| "final"          { $$ = modifier::is_final; }
| "readonly"       { $$ = modifier::is_readonly; }
;

member_modifiers:
  member_modifier                  { $$ = tree.list({tree.with_flags(tree.node(Int), $1)}); }
| member_modifiers member_modifier { $$ = tree.append($1, tree.with_flags(tree.node(Int), $2)); }
;

property_modifiers:
  member_modifiers { $$ = combine_modifiers(tree, Target::Property, *$1); }
| "var"            { $$ = modifier::is_public; }
;

method_modifiers:    %empty { $$ = 0; } | member_modifiers { $$ = combine_modifiers(tree, Target::Method, *$1); };
constant_modifiers:  %empty { $$ = 0; } | member_modifiers { $$ = combine_modifiers(tree, Target::Constant, *$1); };
parameter_modifiers: %empty { $$ = 0; } | member_modifiers { $$ = combine_modifiers(tree, Target::Parameter, *$1); };
hook_modifiers:      %empty { $$ = 0; } | member_modifiers { $$ = combine_modifiers(tree, Target::Hook, *$1); };

method_body: ';' { $$ = nullptr; } | block;
case_value: %empty { $$ = nullptr; } | '=' expression { $$ = $2; };

class_constants:
  class_constant                     { $$ = tree.list({$1}); }
| class_constants ',' class_constant { $$ = tree.append($1, $3); }
;

// Not `identifier`: only the next token tells the name of a constant from its type.
class_constant:
  definition
| constant_keyword '=' expression doc_comment
    { $$ = with_doc_comment(tree.named(Definition, keyword_as_identifier(tree, $1), {$3, nullptr}), $4); }
;

constant_keyword: keyword | modifier_keyword;

properties:
  property                { $$ = tree.list({$1}); }
| properties ',' property { $$ = tree.append($1, $3); }
;

property:
  T_VARIABLE doc_comment
    { $$ = with_doc_comment(tree.named(Definition, $1.without_prefix(1), {nullptr, nullptr}), $2); }
| T_VARIABLE '=' expression doc_comment
    { $$ = with_doc_comment(tree.named(Definition, $1.without_prefix(1), {$3, nullptr}), $4); }
;

hooked_property:
  T_VARIABLE doc_comment hook_block
    { $$ = with_doc_comment(tree.named(Definition, $1.without_prefix(1), {nullptr, $3}), $2); }
| T_VARIABLE '=' expression doc_comment hook_block
    { $$ = with_doc_comment(tree.named(Definition, $1.without_prefix(1), {$3, $5}), $4); }
;

hook_block: '{' hooks '}' { $$ = $2; };
optional_hooks: %empty { $$ = nullptr; } | hook_block;

hooks:
  %empty                { $$ = tree.list(); }
| hooks hook            { $$ = tree.append($1, $2); }
| hooks attributes hook { $$ = tree.append($1, with_attributes($3, $2)); }
;

hook:
  hook_modifiers returns_reference T_STRING doc_comment hook_parameters hook_body
    { $$ = declare(tree, tree.named(Hook, $3, {$5, nullptr, $6, nullptr}), $3.line, $1 | $2, $4); }
;

hook_parameters: %empty { $$ = nullptr; } | parameters;
hook_body: method_body | "=>" expression ';' { $$ = $2; };

trait_rules:
  ';'                     { $$ = nullptr; }
| '{' '}'                 { $$ = nullptr; }
| '{' trait_rule_list '}' { $$ = $2; }
;

trait_rule_list:
  trait_rule ';'                 { $$ = tree.list({$1}); }
| trait_rule_list trait_rule ';' { $$ = tree.append($1, $2); }
;

// A method starts as a TraitAlias with no alias, and the rest of the rule fills it in.
trait_rule:
  trait_alias
| qualified_trait_method "insteadof" class_names { $$->kind = TraitPrecedence; $$->children()[1] = $3; }
;

trait_alias:
  trait_method "as" T_STRING        { $$->children()[1] = tree.string($3); }
| trait_method "as" keyword         { $$->children()[1] = tree.string(keyword_as_identifier(tree, $3)); }
| trait_method "as" member_modifier { $$->flags = add_modifier(tree, Target::Method, 0, $3); }
| trait_method "as" member_modifier identifier
    { $$->flags = add_modifier(tree, Target::Method, 0, $3); $$->children()[1] = tree.string($4); }
;

trait_method:
  identifier { $$ = tree.named(TraitAlias, $1, {nullptr, nullptr}); }
| qualified_trait_method
;

qualified_trait_method:
  class_name "::" identifier { $$ = at_line(tree.named(TraitAlias, $3, {$1, nullptr}), $1->line); }
;

/* Expressions */

expression:
  variable
| T_LNUMBER
| T_DNUMBER
| heredoc
| dereferenceable_scalar
| constant
| class_constant_fetch
| new_with_arguments
| "new" class_reference                 { $$ = tree.node(New, {$2, tree.list()}); }
| '(' expression ')'                    { $$ = parenthesize($2); }
| '`' command '`'                       { $$ = shell_command(tree, $1, $2); }

| variable '=' expression               { $$ = tree.node(Assign, {$1, $3}); }
| list_pattern '=' expression           { $$ = tree.node(Assign, {$1, $3}); }
| short_array '=' expression            { $$ = tree.node(Assign, {$1, $3}); }
| variable '=' ampersand variable       { $$ = tree.node(AssignReference, {$1, $4}); }
| variable "??=" expression             { $$ = tree.node(AssignCoalesce, {$1, $3}); }
| variable assign_operator expression %prec '=' { $$ = tree.node(AssignOperator, $2, {$1, $3}); }
| "++" variable                         { $$ = tree.node(Step, StepKind::PreIncrement, {$2}); }
| "--" variable                         { $$ = tree.node(Step, StepKind::PreDecrement, {$2}); }
| variable "++"                         { $$ = tree.node(Step, StepKind::PostIncrement, {$1}); }
| variable "--"                         { $$ = tree.node(Step, StepKind::PostDecrement, {$1}); }

| expression "||" expression            { $$ = tree.node(Or, {$1, $3}); }
| expression "or" expression            { $$ = tree.node(Or, {$1, $3}); }
| expression "&&" expression            { $$ = tree.node(And, {$1, $3}); }
| expression "and" expression           { $$ = tree.node(And, {$1, $3}); }
| expression "??" expression            { $$ = tree.node(Coalesce, {$1, $3}); }
| expression "|>" expression            { $$ = tree.node(Pipe, {$1, $3}); }
| expression '?' expression ':' expression { $$ = tree.node(Conditional, {$1, $3, $5}); }
| expression '?' ':' expression         { $$ = tree.node(Conditional, {$1, nullptr, $4}); }
| expression "instanceof" class_reference { $$ = tree.node(InstanceOf, {$1, $3}); }

| expression '+' expression             { $$ = tree.node(Binary, Op::Add, {$1, $3}); }
| expression '-' expression             { $$ = tree.node(Binary, Op::Subtract, {$1, $3}); }
| expression '*' expression             { $$ = tree.node(Binary, Op::Multiply, {$1, $3}); }
| expression '/' expression             { $$ = tree.node(Binary, Op::Divide, {$1, $3}); }
| expression '%' expression             { $$ = tree.node(Binary, Op::Modulo, {$1, $3}); }
| expression "**" expression            { $$ = tree.node(Binary, Op::Power, {$1, $3}); }
| expression "<<" expression            { $$ = tree.node(Binary, Op::ShiftLeft, {$1, $3}); }
| expression ">>" expression            { $$ = tree.node(Binary, Op::ShiftRight, {$1, $3}); }
| expression "&" expression             { $$ = tree.node(Binary, Op::BitAnd, {$1, $3}); }
| expression T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG expression { $$ = tree.node(Binary, Op::BitAnd, {$1, $3}); }
| expression '|' expression             { $$ = tree.node(Binary, Op::BitOr, {$1, $3}); }
| expression '^' expression             { $$ = tree.node(Binary, Op::BitXor, {$1, $3}); }
| expression '.' expression             { $$ = tree.node(Binary, Op::Concat, {$1, $3}); }
| expression "xor" expression           { $$ = tree.node(Binary, Op::LogicalXor, {$1, $3}); }
| expression "===" expression           { $$ = tree.node(Binary, Op::Identical, {$1, $3}); }
| expression "!==" expression           { $$ = tree.node(Binary, Op::NotIdentical, {$1, $3}); }
| expression "==" expression            { $$ = tree.node(Binary, Op::Equal, {$1, $3}); }
| expression "!=" expression            { $$ = tree.node(Binary, Op::NotEqual, {$1, $3}); }
| expression '<' expression             { $$ = tree.node(Binary, Op::Less, {$1, $3}); }
| expression "<=" expression            { $$ = tree.node(Binary, Op::LessOrEqual, {$1, $3}); }
| expression '>' expression             { $$ = tree.node(Binary, Op::Greater, {$1, $3}); }
| expression ">=" expression            { $$ = tree.node(Binary, Op::GreaterOrEqual, {$1, $3}); }
| expression "<=>" expression           { $$ = tree.node(Binary, Op::Spaceship, {$1, $3}); }

| '+' expression %prec '~'              { $$ = tree.node(Unary, UnaryOperator::Plus, {$2}); }
| '-' expression %prec '~'              { $$ = tree.node(Unary, UnaryOperator::Minus, {$2}); }
| '!' expression                        { $$ = tree.node(Unary, UnaryOperator::Not, {$2}); }
| '~' expression                        { $$ = tree.node(Unary, UnaryOperator::BitNot, {$2}); }
| '@' expression                        { $$ = tree.node(Silence, {$2}); }
| cast expression %prec '~'             { $$ = tree.node(Cast, $1, {$2}); }

| "clone" expression                    { $$ = call_keyword(tree, "clone", tree.list({$2})); }
| "clone" clone_arguments               { $$ = call_keyword(tree, "clone", $2); }
| "exit" optional_arguments             { $$ = call_keyword(tree, "exit", $2); }
| "print" expression                    { $$ = tree.node(Print, {$2}); }
| "throw" expression                    { $$ = tree.node(Throw, {$2}); }
| "yield"                               { $$ = tree.node(Yield, {nullptr, nullptr}); }
| "yield" expression                    { $$ = tree.node(Yield, {$2, nullptr}); }
| "yield" expression "=>" expression    { $$ = tree.node(Yield, {$4, $2}); }
| "yield from" expression               { $$ = tree.node(YieldFrom, {$2}); }
| "include" expression                  { $$ = tree.node(Include, IncludeKind::Include, {$2}); }
| "include_once" expression             { $$ = tree.node(Include, IncludeKind::IncludeOnce, {$2}); }
| "require" expression                  { $$ = tree.node(Include, IncludeKind::Require, {$2}); }
| "require_once" expression             { $$ = tree.node(Include, IncludeKind::RequireOnce, {$2}); }
| "eval" '(' expression ')'             { $$ = tree.node(Include, IncludeKind::Eval, {$3}); }
| "empty" '(' expression ')'            { $$ = tree.node(Empty, {$3}); }
| "isset" '(' isset_list optional_comma ')' { $$ = $3; }
| "match" '(' expression ')' '{' match_arms '}' { $$ = tree.node(Match, {$3, $6}); }

| closure
| attributes closure                    { $$ = with_attributes($2, $1); }
| "static" closure                      { $$ = tree.with_flags($2, modifier::is_static); }
| attributes "static" closure           { $$ = with_attributes(tree.with_flags($3, modifier::is_static), $1); }
;

optional_expression: %empty { $$ = nullptr; } | expression;

assign_operator:
  "+="  { $$ = flags_of(Op::Add); }
| "-="  { $$ = flags_of(Op::Subtract); }
| "*="  { $$ = flags_of(Op::Multiply); }
| "/="  { $$ = flags_of(Op::Divide); }
| "%="  { $$ = flags_of(Op::Modulo); }
| "**=" { $$ = flags_of(Op::Power); }
| "<<=" { $$ = flags_of(Op::ShiftLeft); }
| ">>=" { $$ = flags_of(Op::ShiftRight); }
| "&="  { $$ = flags_of(Op::BitAnd); }
| "|="  { $$ = flags_of(Op::BitOr); }
| "^="  { $$ = flags_of(Op::BitXor); }
| ".="  { $$ = flags_of(Op::Concat); }
;

cast:
  "(bool)"   { $$ = flags_of(CastKind::Bool); }
| "(int)"    { $$ = flags_of(CastKind::Int); }
| "(float)"  { $$ = flags_of(CastKind::Float); }
| "(string)" { $$ = flags_of(CastKind::String); }
| "(array)"  { $$ = flags_of(CastKind::Array); }
| "(object)" { $$ = flags_of(CastKind::Object); }
| "(unset)"  { $$ = flags_of(CastKind::Unset); }
;

isset_list:
  isset_item
| isset_list ',' isset_item { $$ = tree.node(And, {$1, $3}); }
;

isset_item: expression { $$ = tree.node(Isset, {$1}); };

match_arms:
  %empty { $$ = tree.list(); }
| match_arm_list optional_comma
;

match_arm_list:
  match_arm                    { $$ = tree.list({$1}); }
| match_arm_list ',' match_arm { $$ = tree.append($1, $3); }
;

match_arm:
  match_conditions optional_comma "=>" expression { $$ = tree.node(MatchArm, {$1, $4}); }
| "default" optional_comma "=>" expression        { $$ = tree.node(MatchArm, {nullptr, $4}); }
;

match_conditions:
  expression                      { $$ = tree.list({$1}); }
| match_conditions ',' expression { $$ = tree.append($1, $3); }
;

/* Calls */

call:
  name arguments                             { $$ = tree.node(Call, {$1, $2}); }
| "readonly" arguments                       { $$ = tree.node(Call, {tree.name($1, NameKind::FullyQualified), $2}); }
| callee line arguments                      { $$ = at_line(tree.node(Call, {$1, $3}), $2); }
| class_name "::" method_name arguments      { $$ = tree.node(StaticCall, {$1, $3, $4}); }
| dereferenceable "::" method_name arguments { $$ = tree.node(StaticCall, {$1, $3, $4}); }
| indexable "->" property_name arguments     { $$ = tree.node(MethodCall, {$1, $3, $4}); }
| indexable "?->" property_name arguments    { $$ = tree.node(NullsafeMethodCall, {$1, $3, $4}); }
;

// Parentheses after one of these call its value; after a property they would call a method.
callee:
  plain_variable
| call
| element
| dereferenceable_scalar
| new_with_arguments
| '(' expression ')' { $$ = parenthesize($2); }
;

method_name:
  identifier         { $$ = tree.string($1); }
| '{' expression '}' { $$ = $2; }
| plain_variable
;

arguments:
  '(' ')'                              { $$ = tree.list(); }
| '(' "..." ')'                        { $$ = tree.node(CallablePlaceholder); }
| '(' argument_list optional_comma ')' { $$ = $2; }
;

optional_arguments: %empty { $$ = tree.list(); } | arguments;

argument_list:
  expression                         { $$ = tree.list({$1}); }
| special_argument                   { $$ = tree.list({$1}); }
| argument_list ',' expression       { $$ = tree.append($1, $3); }
| argument_list ',' special_argument { $$ = tree.append($1, $3); }
;

argument: expression | special_argument;

special_argument:
  identifier ':' expression { $$ = tree.named(NamedArgument, $1, {$3}); }
| "..." expression          { $$ = tree.node(Spread, {$2}); }
;

// All argument lists but one: `clone ($a)` applies the operator to an expression, which may go on, as in `($a)->b`.
clone_arguments:
  '(' ')'                                    { $$ = tree.list(); }
| '(' "..." ')'                              { $$ = tree.node(CallablePlaceholder); }
| '(' expression ',' ')'                     { $$ = tree.list({$2}); }
| '(' clone_argument_list optional_comma ')' { $$ = $2; }
;

clone_argument_list:
  special_argument                 { $$ = tree.list({$1}); }
| expression ',' argument          { $$ = tree.list({$1, $3}); }
| clone_argument_list ',' argument { $$ = tree.append($1, $3); }
;

new_with_arguments:
  "new" class_reference arguments  { $$ = tree.node(New, {$2, $3}); }
| "new" anonymous_class            { $$ = $2; }
| "new" attributes anonymous_class { $$ = $3; with_attributes($3->children()[0], $2); }
;

class_reference:
  class_name
| class_variable
| '(' expression ')' { $$ = parenthesize($2); }
;

// A variable with no call in it, since parentheses after `new` belong to the constructor.
class_variable:
  plain_variable
| class_variable '[' optional_expression ']' { $$ = tree.node(Element, {$1, $3}); }
| class_variable "->" property_name          { $$ = tree.node(Property, {$1, $3}); }
| class_variable "?->" property_name         { $$ = tree.node(NullsafeProperty, {$1, $3}); }
| class_variable "::" variable_name          { $$ = tree.node(StaticProperty, {$1, $3}); }
| class_name "::" variable_name              { $$ = tree.node(StaticProperty, {$1, $3}); }
;

/* Variables */

variable:
  plain_variable
| call
| element
| static_property
| indexable "->" property_name  { $$ = tree.node(Property, {$1, $3}); }
| indexable "?->" property_name { $$ = tree.node(NullsafeProperty, {$1, $3}); }
;

element: indexable '[' optional_expression ']' { $$ = tree.node(Element, {$1, $3}); };

plain_variable:
  T_VARIABLE             { $$ = tree.variable($1); }
| computed_variable_name { $$ = tree.node(Variable, {$1}); }
;

variable_name:
  T_VARIABLE { $$ = tree.string($1.without_prefix(1)); }
| computed_variable_name
;

computed_variable_name:
  '$' '{' expression '}' { $$ = $3; }
| '$' plain_variable     { $$ = $2; }
;

static_property:
  class_name "::" variable_name      { $$ = tree.node(StaticProperty, {$1, $3}); }
| dereferenceable "::" variable_name { $$ = tree.node(StaticProperty, {$1, $3}); }
;

property_name:
  T_STRING           { $$ = tree.string($1); }
| '{' expression '}' { $$ = $2; }
| plain_variable
;

// What may stand before ::, ->, ?-> and [.
dereferenceable:
  variable
| dereferenceable_scalar
| class_constant_fetch
| new_with_arguments
| '(' expression ')' { $$ = parenthesize($2); }
;

// Before :: a name is a class, so a constant may stand only before the other three.
indexable: dereferenceable | constant;

/* Literals and constants */

heredoc:
  T_START_HEREDOC T_END_HEREDOC          { $$ = finish_heredoc(tree, $1, tree.empty_string(), $2); }
| T_START_HEREDOC text T_END_HEREDOC     { $$ = finish_heredoc(tree, $1, $2, $3); }
| T_START_HEREDOC template T_END_HEREDOC { $$ = finish_heredoc(tree, $1, $2, $3); }
;

dereferenceable_scalar:
  T_CONSTANT_ENCAPSED_STRING
| '"' template '"'            { $$ = finish_template(tree, $2, '"'); }
| "array" '(' array_items ')' { $$ = finish_array($3, ArraySyntax::Long); }
| short_array
;

constant:
  name           { $$ = tree.node(Constant, {$1}); }
| magic_constant { $$ = tree.with_flags(tree.node(NodeKind::MagicConstant), $1); }
;

magic_constant:
  "__LINE__"      { $$ = flags_of(Magic::Line); }
| "__FILE__"      { $$ = flags_of(Magic::File); }
| "__DIR__"       { $$ = flags_of(Magic::Directory); }
| "__CLASS__"     { $$ = flags_of(Magic::Class); }
| "__TRAIT__"     { $$ = flags_of(Magic::Trait); }
| "__METHOD__"    { $$ = flags_of(Magic::Method); }
| "__FUNCTION__"  { $$ = flags_of(Magic::Function); }
| "__PROPERTY__"  { $$ = flags_of(Magic::Property); }
| "__NAMESPACE__" { $$ = flags_of(Magic::Namespace); }
;

class_constant_fetch:
  class_name "::" identifier              { $$ = class_constant_or_name(tree, $1, $3); }
| dereferenceable "::" identifier         { $$ = class_constant_or_name(tree, $1, $3); }
| class_name "::" '{' expression '}'      { $$ = tree.node(ClassConstant, {$1, $4}); }
| dereferenceable "::" '{' expression '}' { $$ = tree.node(ClassConstant, {$1, $4}); }
;

short_array: '[' array_items ']' { $$ = finish_array($2, ArraySyntax::Short); };
list_pattern: "list" '(' array_items ')' { $$ = finish_array($3, ArraySyntax::List); };

array_items: array_item_list;

array_item_list:
  %empty                         { $$ = tree.list(Array, {nullptr}); }
| array_item                     { $$ = tree.list(Array, {$1}); }
| array_item_list ','            { $$ = tree.append($1, nullptr); }
| array_item_list ',' array_item { $$ = tree.append($1, $3); }
;

array_item:
  expression                         { $$ = tree.node(ArrayItem, {$1, nullptr}); }
| expression "=>" expression         { $$ = tree.node(ArrayItem, {$3, $1}); }
| ampersand variable                 { $$ = tree.node(ArrayItem, modifier::by_reference, {$2, nullptr}); }
| expression "=>" ampersand variable { $$ = tree.node(ArrayItem, modifier::by_reference, {$4, $1}); }
| list_pattern                       { $$ = tree.node(ArrayItem, {$1, nullptr}); }
| expression "=>" list_pattern       { $$ = tree.node(ArrayItem, {$3, $1}); }
| "..." expression                   { $$ = tree.node(Spread, {$2}); }
;

/* Strings with interpolation */

command: %empty { $$ = tree.empty_string(); } | text | template;

template:
  interpolation          { $$ = tree.list(Interpolation, {$1}); }
| text interpolation     { $$ = tree.list(Interpolation, {$1, $2}); }
| template interpolation { $$ = tree.append($1, $2); }
| template text          { $$ = tree.append($1, $2); }
;

text: T_ENCAPSED_AND_WHITESPACE { $$ = tree.string($1); };

interpolation:
  T_VARIABLE                          { $$ = tree.variable($1); }
| T_VARIABLE '[' interpolated_key ']' { $$ = tree.node(Element, {tree.variable($1), $3}); }
| T_VARIABLE "->" T_STRING            { $$ = tree.node(Property, {tree.variable($1), tree.string($3)}); }
| T_VARIABLE "?->" T_STRING           { $$ = tree.node(NullsafeProperty, {tree.variable($1), tree.string($3)}); }
| "{$" variable '}'                   { $$ = $2; }
| "${" expression '}'                 { $$ = dollar_brace(tree, $1, tree.node(Variable, {$2}), true); }
| "${" T_STRING_VARNAME '}'           { $$ = dollar_brace(tree, $1, tree.node(Variable, {tree.string($2)}), false); }
| "${" T_STRING_VARNAME '[' expression ']' '}'
    { $$ = dollar_brace(tree, $1, tree.node(Element, {tree.node(Variable, {tree.string($2)}), $4}), false); }
;

interpolated_key:
  T_STRING         { $$ = tree.string($1); }
| T_VARIABLE       { $$ = tree.variable($1); }
| T_NUM_STRING     { $$ = interpolated_offset(tree, $1, false); }
| '-' T_NUM_STRING { $$ = interpolated_offset(tree, $2, true); }
;

%%

Node* minphp::run_parser(TokenStream& tokens, TreeBuilder& tree) { return Automaton<Grammar>::run(tokens, tree); }
