--TEST--
malformed patterns warn, and bad subjects set the last error
--FILE--
<?php
foreach (['', 'abc', '(a', '/a/z'] as $regex) preg_match($regex, '');
preg_match('/a/u', "\xff");
echo preg_last_error_msg(), "\n";
preg_match('/a/u', 'é', offset: 1);
echo preg_last_error_msg(), "\n";
preg_match('/(?:\D+|<\d+>)*[!?]/', 'foobar foobar foobar');
echo preg_last_error_msg(), "\n";
--EXPECTF--
Warning: preg_match(): Empty regular expression in %s on line %d

Warning: preg_match(): Delimiter must not be alphanumeric, backslash, or NUL byte in %s on line %d

Warning: preg_match(): No ending matching delimiter ')' found in %s on line %d

Warning: preg_match(): Unknown modifier 'z' in %s on line %d
Malformed UTF-8 characters, possibly incorrectly encoded
The offset did not correspond to the beginning of a valid UTF-8 code point
Backtrack limit exhausted
