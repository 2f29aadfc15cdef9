--TEST--
Every kind of callback gets the same arguments, coercions and traces as on PHP
--FILE--
<?php
declare(strict_types=1);

class Tools {
    private function secret(string $text): string { return "<$text>"; }
    public static function named(mixed $value): string { return static::class . $value; }
    public function __call(string $name, array $arguments): string { return $name . $arguments[0]; }
    public function __invoke(mixed $value): int { return func_num_args(); }
    public function callbacks(): array { return array_map([$this, 'secret'], [1, 'k' => 2]); }
}
class MoreTools extends Tools {}
function twice(int $number): int { return 2 * $number; }

$tools = new Tools();
$shared = 3;
for ($round = 0; $round < 3; $round++) {
    ob_start();
    foreach ([[1, '2', 0], [4 => 1, 9 => 0], ['a' => 1, 'b' => $round - $round], [1, &$shared]] as $array) {
        foreach (['twice', 'strrev', 'abs', [$tools, 'missing'], 'MoreTools::named', $tools, twice(...), fn (...$all) => count($all) > 1] as $callback) {
            echo json_encode([array_map($callback, $array), array_filter($array, $callback)]);
        }
        $pair = fn ($value, $key) => $value && $key;
        echo json_encode([array_filter($array, $pair, ARRAY_FILTER_USE_BOTH), array_filter($array, fn ($key) => $key, ARRAY_FILTER_USE_KEY),
            array_find($array, $pair), array_find_key($array, $pair), array_any($array, $pair), array_all($array, fn ($value) => $value),
            array_reduce($array, fn ($carry, $value) => [...$carry, $value], []), array_reduce($array, 'max'),
            array_map(fn ($left, $right) => "$left$right", $array, $array)]), "\n";
    }
    echo json_encode([$tools->callbacks(), array_map('array_map', ['twice'], [[1, 2]]), call_user_func('array_map', 'twice', [3])]), "\n";
    $seen[] = ob_get_clean();
}
echo implode("or\n", array_unique($seen));

$kept = array_filter([&$shared], fn () => true);
$shared = 4;
echo $kept[0], "\n";
foreach ([fn () => array_map('twice', [1, 'x']), fn () => array_reduce([1], fn ($a, $b, $c) => 0), fn () => array_map('compact', ['a']),
    fn () => array_map('str_repeat', ['a'], [-1])] as $use) {
    try {
        $use();
    } catch (Error $e) {
        $call = fn (array $call) => ($call['line'] ?? 'internal') . ' ' . strtok($call['function'], ':') . count($call['args']);
        echo preg_replace('/\{closure.*?\}+/', '{closure}', $e->getMessage()), ': ', implode(', ', array_map($call, $e->getTrace())), "\n";
    }
}
$fiber = new Fiber('array_map');
var_dump($fiber->start('Fiber::suspend', ['asked']), $fiber->resume('told'), $fiber->getReturn());
--EXPECT--
[[2,4,0],[1,"2"]][["1","2","0"],[1,"2"]][[1,2,0],[1,"2"]][["missing1","missing2","missing0"],[1,"2",0]][["MoreTools1","MoreTools2","MoreTools0"],[1,"2",0]][[1,1,1],[1,"2",0]][[2,4,0],[1,"2"]][[false,false,false],[]][{"1":"2"},{"1":"2","2":0},"2",1,true,false,[1,"2",0],"2",["11","22","00"]]
[{"4":2,"9":0},{"4":1}][{"4":"1","9":"0"},{"4":1}][{"4":1,"9":0},{"4":1}][{"4":"missing1","9":"missing0"},{"4":1,"9":0}][{"4":"MoreTools1","9":"MoreTools0"},{"4":1,"9":0}][{"4":1,"9":1},{"4":1,"9":0}][{"4":2,"9":0},{"4":1}][{"4":false,"9":false},[]][{"4":1},{"4":1,"9":0},1,4,true,false,[1,0],1,["11","00"]]
[{"a":2,"b":0},{"a":1}][{"a":"1","b":"0"},{"a":1}][{"a":1,"b":0},{"a":1}][{"a":"missing1","b":"missing0"},{"a":1,"b":0}][{"a":"MoreTools1","b":"MoreTools0"},{"a":1,"b":0}][{"a":1,"b":1},{"a":1,"b":0}][{"a":2,"b":0},{"a":1}][{"a":false,"b":false},[]][{"a":1},{"a":1,"b":0},1,"a",true,false,[1,0],1,["11","00"]]
[[2,6],[1,3]][["1","3"],[1,3]][[1,3],[1,3]][["missing1","missing3"],[1,3]][["MoreTools1","MoreTools3"],[1,3]][[1,1],[1,3]][[2,6],[1,3]][[false,false],[]][{"1":3},{"1":3},3,1,true,true,[1,3],3,["11","33"]]
[{"0":"<1>","k":"<2>"},[[2,4]],[6]]
4
twice(): Argument #1 ($number) must be of type int, string given: internal twice1, 36 array_map2, 39 {closure0
Too few arguments to function {closure}:36}(), 2 passed and exactly 3 expected: internal {closure2, 36 array_reduce2, 39 {closure0
Cannot call compact() dynamically: internal compact1, 36 array_map2, 39 {closure0
str_repeat(): Argument #2 ($times) must be greater than or equal to 0: internal str_repeat2, 37 array_map3, 39 {closure0
string(5) "asked"
NULL
array(1) {
  [0]=>
  string(4) "told"
}
