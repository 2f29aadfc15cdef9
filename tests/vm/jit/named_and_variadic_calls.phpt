--TEST--
Named and variadic calls bind as in PHP, whichever callee a site meets
--FILE--
<?php
function three(int $a, float $b = 2, $c = 'c') { return json_encode([func_get_args(), $a, $b, $c]); }
function other($c, &$a, $b = []) { $a = $c; return count($b); }
function rest($first = 0, float ...$rest) { $rest[] = 9; return json_encode([func_get_args(), get_defined_vars()]); }
function fails(...$rest) { array_shift($rest); throw new Exception(); }
class Pair { function __construct(public $left = 1, public $right = 2) {} function __call($name, $all) { return json_encode($all); } }
function run(int $i) {
    $x = $i; $lines = [];
    $add = function (...$more) use ($i) { return $i + count($more); };
    foreach (['three', 'other', 'rest'] as $f) {
        try { $lines[] = $f(c: "v$i", a: $x); } catch (Error $e) { $lines[] = strtok($e->getMessage(), ','); }
    }
    array_push($lines, $x, three($i, c: [$i]), three(b: $i, a: 1), rest(), rest($i, $i, 0.5), $add($i, "s$i", [$i]), $add());
    array_push($lines, json_encode(new Pair(right: $i)), (new Pair)->any($i, key: $i), str_pad(length: 6, string: "$i", pad_type: STR_PAD_LEFT));
    try { fails($i, "s$i"); } catch (Exception $e) { $lines[] = json_encode($e->getTrace()[0]['args']); }
    try { three($i, a: 2); } catch (Error $e) { $lines[] = $e->getMessage(); }
    try { three(b: 2); } catch (Error $e) { $lines[] = $e->getMessage(); }
    return $lines;
}
for ($i = 0; $i < 600; $i++) $lines = run($i);
echo implode("\n", $lines), "\n";
--EXPECT--
[[599,2,"v599"],599,2,"v599"]
0
rest(): Argument #2 must be of type float
v599
[[599,2,[599]],599,2,[599]]
[[1,599],1,599,"c"]
[[],{"first":0,"rest":[9]}]
[[599,599,0.5],{"first":599,"rest":[599,0.5,9]}]
602
599
{"left":1,"right":599}
{"0":599,"key":599}
   599
[599,"s599"]
Named parameter $a overwrites previous argument
three(): Argument #1 ($a) not passed
