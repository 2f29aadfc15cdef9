--TEST--
A failed open, read or write says why
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

show(fopen('missing', 'r'));
show(fopen('file', 'q'));
show(fread(fopen('file', 'w'), 1));
show(fwrite(fopen('file', 'r'), 'abc'));
show(fopen('file', 'x'));
show(file_put_contents('/dev/full', 'abc'));
show(fopen('nothing://here', 'r'));
try { fopen("a\0b", 'r'); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
Warning: fopen(missing): Failed to open stream: No such file or directory in %s on line %d
[false]

Warning: fopen(file): Failed to open stream: `q' is not a valid mode for fopen in %s on line %d
[false]

Notice: fread(): Read of 8192 bytes failed with errno=9 Bad file descriptor in %s on line %d
[false]

Notice: fwrite(): Write of 3 bytes failed with errno=9 Bad file descriptor in %s on line %d
[false]

Warning: fopen(file): Failed to open stream: File exists in %s on line %d
[false]

Notice: file_put_contents(): Write of 3 bytes failed with errno=28 No space left on device in %s on line %d
[false]

Warning: fopen(): Unable to find the wrapper "nothing" - did you forget to enable it when you configured PHP? in %s on line %d

Warning: fopen(nothing://here): Failed to open stream: No such file or directory in %s on line %d
[false]
fopen(): Argument #1 ($filename) must not contain any null bytes
