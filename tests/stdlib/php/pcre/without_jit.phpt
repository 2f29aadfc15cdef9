--TEST--
the interpreter serves when the JIT is off
--INI--
pcre.jit=0
--FILE--
<?php
echo preg_replace('/(\w+) (\w+)/u', '$2 $1', 'één twee'), "\n";
ini_set('pcre.recursion_limit', '2');
var_dump(preg_match('/(a(b(c)))/', 'abc'), preg_last_error_msg());
--EXPECT--
twee één
bool(false)
string(25) "Recursion limit exhausted"
