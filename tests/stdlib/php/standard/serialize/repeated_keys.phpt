--TEST--
Where a text gives a key twice, a reference to its place means the later value
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
class Typed { public ?int $a; public $b; }
foreach (['a:3:{i:0;i:1;i:0;i:2;i:1;R:2;}', 'a:4:{i:0;i:1;i:1;R:2;i:0;i:2;i:2;R:2;}',
    'O:8:"stdClass":3:{s:1:"a";i:1;s:1:"a";i:2;s:1:"b";R:2;}', 'O:5:"Typed":3:{s:1:"a";N;s:1:"a";i:2;s:1:"b";R:2;}'] as $text) {
    show(fn () => unserialize($text));
}
--EXPECT--
[2,2]
[2,1,2]
{"a":2,"b":2}
{"a":2,"b":2}
