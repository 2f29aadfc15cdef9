--TEST--
An element or a property that goes straight to the next instruction keeps its meaning
--FILE--
<?php
namespace App;

set_error_handler(function (int $level, string $message): bool { echo "[$message] "; return true; });
final class Box { public $value; public function __construct($value) { $this->value = $value; } }

function uses(Box $box, array $list): array {
    $results = [];
    foreach ([
        fn () => $box->value[0], fn () => $list[0]['k'], fn () => $box->value->value, fn () => $list[0] + 1,
        fn () => $box->value * 2.5 + 1 - 0.5, fn () => ($list[0] + 1) * 2 % 5, fn () => $box->value === 1.0, fn () => $list[0] == 'abc',
        fn () => $box->value < 'b', fn () => $list[0] == null, fn () => isset($box->value[0]), fn () => empty($list[0]['k']),
        fn () => count($box->value), fn () => strlen($list[0]), fn () => is_int($box->value), fn () => $list[0] instanceof Box,
        fn () => $box->value ? 'yes' : 'no', fn () => $list[0] / 2, fn () => $list[0] / 0.0, fn () => $box->value << 1,
    ] as $use) {
        try {
            $results[] = $use();
        } catch (\Error $e) {
            $results[] = $e::class;
        }
    }
    return $results;
}
foreach ([1, 1.0, PHP_INT_MAX, '', 'abc', '12', null, true, [], ['x', 'k' => 1], new Box(3)] as $value) {
    for ($round = 0; $round < 3; $round++) {
        ob_start();
        $results = uses(new Box($value), [$value]);
        $seen[$round] = json_encode($results) . ' ' . md5(ob_get_clean());
    }
    echo implode(' or ', array_unique($seen)), "\n";
}
--EXPECT--
[null,null,null,2,3,4,false,false,true,false,false,true,"TypeError",1,true,false,"yes",0.5,"DivisionByZeroError",2] 01ffcec6c8446103c124c268a8afd893
[null,null,null,2,3,4,true,false,true,false,false,true,"TypeError",1,false,false,"yes",0.5,"DivisionByZeroError",2] 4d6689f37a687f0440248371a2ba4f34
[null,null,null,9.223372036854776e+18,2.305843009213694e+19,0,false,false,true,false,false,true,"TypeError",19,true,false,"yes",4.611686018427388e+18,"DivisionByZeroError",-2] 9bb9bec287e86fbaa05d63607d903333
["","TypeError",null,"TypeError","TypeError","TypeError",false,false,true,true,false,true,"TypeError",0,false,false,"no","TypeError","TypeError","TypeError"] c0976b05a2244094fae6e4b733fc3aed
["a","TypeError",null,"TypeError","TypeError","TypeError",false,true,true,false,true,true,"TypeError",3,false,false,"yes","TypeError","TypeError","TypeError"] a65203f3ed3c1a1284589d2059e40125
["1","TypeError",null,13,30.5,1,false,false,true,false,true,true,"TypeError",2,false,false,"yes",6,"DivisionByZeroError",24] a65203f3ed3c1a1284589d2059e40125
[null,null,null,1,0.5,2,false,false,true,true,false,true,"TypeError",0,false,false,"no",0,"DivisionByZeroError",0] 23893a189c0eaa9908012715267c3af5
[null,null,null,2,3,4,false,true,false,false,false,true,"TypeError",1,false,false,"yes",0.5,"DivisionByZeroError",2] e0f1a77d46df7940a950bbec22521fe3
[null,null,null,"TypeError","TypeError","TypeError",false,false,false,true,false,true,0,"TypeError",false,false,"no","TypeError","TypeError","TypeError"] 888dac7a3fbcdb4e1ac86f1a23bdba1a
["x",1,null,"TypeError","TypeError","TypeError",false,false,false,false,true,false,2,"TypeError",false,false,"yes","TypeError","TypeError","TypeError"] c7c282b10d5617c91b0773ce6c1c4062
["Error","Error",3,"TypeError","TypeError","TypeError",false,false,false,false,"Error","Error","TypeError","TypeError",false,true,"yes","TypeError","TypeError","TypeError"] d41d8cd98f00b204e9800998ecf8427e
