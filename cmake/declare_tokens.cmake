# A script: copies ${GRAMMAR}/parser.y to the working folder, behind a %token line for each row of tokens.def.

file(READ ${GRAMMAR}/tokens.def tokens)
string(REPLACE "#undef MINPHP_TOKEN" "" tokens "${tokens}")
set(row "MINPHP_TOKEN\\(([A-Z_]+), ([0-9]+)")
# The token stream makes the nodes of literals itself.
string(REGEX REPLACE "MINPHP_TOKEN\\((T_[LD]NUMBER|T_CONSTANT_ENCAPSED_STRING), ([0-9]+)[^\n]*" "%token <node> \\1 \\2"
       tokens "${tokens}")
string(REGEX REPLACE "${row}, Varying[^\n]*" "%token <lexeme> \\1 \\2" tokens "${tokens}")
string(REGEX REPLACE "${row}, [A-Za-z]+, ([^\n]*)\\)" "%token <lexeme> \\1 \\2 \\3" tokens "${tokens}")

file(READ ${GRAMMAR}/parser.y rules)
file(WRITE parser.y "${tokens}\n#line 1 \"${GRAMMAR}/parser.y\"\n${rules}")
