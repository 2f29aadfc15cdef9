--TEST--
Everyday instructions give the same for their less usual operands, time after time
--FILE--
<?php
class Holder {
    public $count = 0.5;
    public ?array $typed = null;
    public ?int $number = null;
}
function rest(string $first, int &...$shared): string {
    foreach ($shared as &$each) $each++;
    return $first . json_encode($shared) . func_num_args();
}
function named(int $a, float $b = 2, string $c = 'c'): string { return json_encode([$a, $b, $c]); }
function everything(int $i, float $f, string $s): string {
    $holder = new Holder();
    $list = [$i % -3, -$i % -3, $i / -4, $i / -7, $i ** 3, 2 ** 70, $f ** 0.5, $i <=> $f, $s <=> 'abd', [$i, $s] <=> [7, 'b']];
    $list[] = [$holder->count++, --$holder->count, $f++, $s[-1], $s[-3], $s[-4] ?? 'none', 0.0 ?: 'zero', -0.5 ?: 'zero'];
    $list[] = [max($i, $f), min($i, $f), max(7, 7.0), min(7.0, 7), max($i, 2, 9.5), (bool) '0', (int) ' 12', (string) -$i];
    $nothing = null;
    $list[] = "$f|$nothing|" . true . false . 1e100 . -INF . $i / 3;
    $list[] = [$s => 1, $i => 2, "$i" => 3, $s => 4, 5, ...['k' => 6], 7];
    $tree['a']['b'] = 1;
    $tree['c'][] = 2;
    $holder->typed['x'] = 3;
    $nothing[] = $nothing;
    try {
        $holder->number['x'] = 1;
    } catch (Error $error) {
        $list[] = $error->getMessage();
    }
    $list[] = [$tree, $holder, $nothing, rest($s), rest($s, $i, $i), $i, named(c: $s, a: $i), named(1, c: $i)];
    foreach (new ArrayIterator(['x' => 1, 'y' => [2]]) as $key => $value) $list[] = [$key, $value];
    $list[] = [[1, NAN] === [1, NAN + $f], [$s, [1]] === [$s, [1]], ['a' => 1] === ['a' => $f], $holder == clone $holder];
    return json_encode($list, JSON_PRESERVE_ZERO_FRACTION);
}
for ($round = 0; $round < 4; $round++) $seen[] = everything(7, 2.25, 'abc');
echo implode("\nor ", array_unique($seen));
--EXPECT--
[1,-1,-1.75,-1,343,1.1805916207174113e+21,1.5,1,-1,-1,[0.5,0.5,2.25,"c","a","none","zero",-0.5],[7,3.25,7,7,9.5,false,12,"-7"],"3.25||11.0E+100-INF2.3333333333333",{"abc":4,"7":3,"8":5,"k":6,"9":7},"Cannot auto-initialize an array inside property Holder::$number of type ?int",[{"a":{"b":1},"c":[2]},{"count":0.5,"typed":{"x":3},"number":null},[null],"abc[]1","abc[9,9]3",9,"[9,2,\"abc\"]","[1,2,\"9\"]"],["x",1],["y",[2]],[false,true,false,true]]