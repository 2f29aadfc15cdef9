--TEST--
A diagnostic in an expression of many lines has the line of its own part
--FILE--
<?php
set_error_handler(function ($level, $message, $file, $line) { echo "$line: $message\n"; });
class Text { function __toString() { echo debug_backtrace()[0]['line'], ": __toString\n"; return ''; } }
class Holder { function take($first, &$second) {} }
function any(...$all) { return []; }
function run(array $array, Text $text) {
    any(
        $a,
        $b,
    );
    $list = [
        'c' => $c,
        'd' => $d,
        'e' => 1,
    ];
    $joined = 'start'
        . $e
        . $array
        . $text
        . 'end';
    $joined = "$f
        $g
        $text
        end";
    $closure = function () use (
        $h,
        $i,
    ) {};
    strlen(
        $j
    );
    [$first] =
        $array;
    try {
        (new Holder)->take(
            1,
            2,
        );
    } catch (Error $error) {
        echo $error->getLine(), ': ', $error->getMessage(), "\n";
    }
    try {
        return Holder
            ::$missing;
    } catch (Error $error) {
        echo $error->getLine(), ': ', $error->getMessage(), "\n";
    }
}
run([], new Text);

$count = 1;
$next = function () use (&$count) { return ++$count; };
echo "$count{$next()}", " $count{$next()}\n";
?>
--EXPECT--
8: Undefined variable $a
9: Undefined variable $b
12: Undefined variable $c
13: Undefined variable $d
17: Undefined variable $e
18: Array to string conversion
19: __toString
21: Undefined variable $f
22: Undefined variable $g
23: __toString
26: Undefined variable $h
27: Undefined variable $i
30: Undefined variable $j
30: strlen(): Passing null to parameter #1 ($string) of type string is deprecated
32: Undefined array key 0
37: Holder::take(): Argument #2 ($second) could not be passed by reference
44: Access to undeclared static property Holder::$missing
22 23
