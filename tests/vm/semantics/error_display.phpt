--TEST--
Errors are shown as HTML, between two texts, and without repeats
--FILE--
<?php
ini_set('error_prepend_string', '[');
ini_set('error_append_string', "]\n");
ini_set('ignore_repeated_errors', 1);
for ($round = 0; $round < 3; ++$round) trigger_error('once');
trigger_error('once');
ini_set('ignore_repeated_source', 1);
trigger_error('once');
ini_set('html_errors', 1);
hex2bin('a');
ini_set('html_errors', 0);
ini_set('fatal_error_backtraces', 1);
function declare_twice() { eval('class A { const B = 1, B = 2; }'); }
declare_twice();
--EXPECTF--
[
Notice: once in %s on line 5
]
[
Notice: once in %s on line 6
]
[<br />
<b>Warning</b>:  hex2bin(): Hexadecimal input string must have an even length in <b>%s</b> on line <b>10</b><br />
]
[
Fatal error: Cannot redefine class constant A::B in %s(13) : eval()'d code on line 1
Stack trace:
#0 %s(14): declare_twice()
#1 {main}
]
