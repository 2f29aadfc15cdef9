--TEST--
Calls that end in a spread, and variadic methods, at sites that have run before
--FILE--
<?php
class Noisy {
    function __construct(public $name, public $size = 0) {}
    function __destruct() { echo "(~$this->name)"; }
    function all(string $first, int ...$more) { return "$this->name:$first:" . implode(',', $more); }
    function __call($name, $arguments) { return $name . count($arguments); }
    static function made(...$arguments) { return new static(...$arguments); }
}
function three($a, float $b, $c = 'c') { return json_encode([$a, $b, $c, func_num_args()]); }
function raise(&$a, &$b) { return ++$a + ++$b; }
function named($item) { return $item->name; }
function fails($a, $b) { throw new Exception("line " . debug_backtrace()[0]['line']); }
function attempt($work) { try { return $work(); } catch (Throwable $e) { return get_class($e) . ' ' . strtok($e->getMessage(), ','); } }
for ($turn = 0; $turn < 2; $turn++) {
    $two = [1.5, 'x'];
    $shared = 2.5;
    echo three(1, ...$two), three(1, ...[&$shared]), three(...[1, 2]), three(1, ...$two, ...[4, 5]), "\n";
    echo three(1, ...['b' => 3]), three(1, ...range(1.0, 9.0)), three(1, ...[5 => 2.0, 1 => 3]), "\n";
    $pair = [1];
    echo raise($turn, ...$pair), $pair[0], --$turn, "\n";
    echo named(...[new Noisy('passed')]), named(new Noisy('first'), ...[new Noisy('surplus')]), "\n";
    echo (fn ($a, $b) => $a . $b . $turn)('a', ...['b']), max(3, ...[9, 4]), sprintf('%s-%s', ...$two), "\n";
    $noisy = Noisy::made('kept', 3);
    echo $noisy->size, $noisy->all('a'), $noisy->all('a', 1, 2), $noisy->all(1, '2'), $noisy->other(1, ...$two), "\n";
    echo attempt(fn () => $noisy->all('a', 1, 'b')), "\n", attempt(fn () => fails(1, ...[2])), "\n";
    echo attempt(fn () => str_repeat('a', ...[-1])), "\n";
    unset($noisy);
    echo "\n";
}
--EXPECT--
[1,1.5,"x",3][1,2.5,"c",2][1,2,"c",2][1,1.5,"x",5]
[1,3,"c",2][1,1,2,10][1,2,3,3]
320
(~passed)passed(~first)(~surplus)first
ab091.5-x
3kept:a:kept:a:1,2kept:1:2other3
TypeError Noisy::all(): Argument #3 must be of type int
Exception line 25
ValueError str_repeat(): Argument #2 ($times) must be greater than or equal to 0
(~kept)
[1,1.5,"x",3][1,2.5,"c",2][1,2,"c",2][1,1.5,"x",5]
[1,3,"c",2][1,1,2,10][1,2,3,3]
421
(~passed)passed(~first)(~surplus)first
ab191.5-x
3kept:a:kept:a:1,2kept:1:2other3
TypeError Noisy::all(): Argument #3 must be of type int
Exception line 25
ValueError str_repeat(): Argument #2 ($times) must be greater than or equal to 0
(~kept)
