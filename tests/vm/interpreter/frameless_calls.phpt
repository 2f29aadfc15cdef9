--TEST--
A pure built-in leaves its arguments alone, and its exception has its frame
--FILE--
<?php
namespace App;

function repeated(string $text, int $times): string { return str_repeat($text . '', $times); }
for ($i = 2; $i >= -1; $i--) {
    $text = "ab$i";
    $list = [$i, $text];
    try {
        echo repeated($text, $i), ' ', strtoupper($text), ' ', ucfirst($text), ' ', floor($i), ' ', substr($text, 1), ' ';
        echo json_encode([array_reverse($list), array_slice($list, 1), array_pad($list, 3, 0), $list, $text]), "\n";
    } catch (\ValueError $e) {
        echo $e->getMessage(), ' on ', $e->getLine(), ' #', spl_object_id($e), "\n";
        echo json_encode(array_map(fn ($call) => [$call['function'], $call['args']], $e->getTrace())), "\n";
    }
}
--EXPECT--
ab2ab2 AB2 Ab2 2 b2 [["ab2",2],["ab2"],[2,"ab2",0],[2,"ab2"],"ab2"]
ab1 AB1 Ab1 1 b1 [["ab1",1],["ab1"],[1,"ab1",0],[1,"ab1"],"ab1"]
 AB0 Ab0 0 b0 [["ab0",0],["ab0"],[0,"ab0",0],[0,"ab0"],"ab0"]
str_repeat(): Argument #2 ($times) must be greater than or equal to 0 on 4 #1
[["str_repeat",["ab-1",-1]],["App\\repeated",["ab-1",-1]]]
