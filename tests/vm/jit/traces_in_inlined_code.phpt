--TEST--
Traces, exceptions and warnings show the frames of inlined calls and fused generators
--FILE--
<?php
function show(string $what, array $trace): void {
    echo $what, ':';
    foreach ($trace as $frame) {
        $arguments = array_map(fn ($each) => is_object($each) ? $each::class : json_encode($each), $frame['args'] ?? []);
        echo ' ', $frame['class'] ?? '', $frame['type'] ?? '', $frame['function'], '(', implode(', ', $arguments), ')@', $frame['line'] ?? '';
    }
    echo "\n";
}
set_error_handler(fn ($level, $message, $file, $line) => show("$message on line $line", array_slice(debug_backtrace(), 1)));
class Scale {
    function __construct(private array $factors) {}
    function of(int $n): int { return $n * $this->factors[$n === 1200 ? 1 : 0] + share($n); }
}
function share(int $n): int {
    if ($n === 1000) show('trace', debug_backtrace());
    return intdiv(6, $n - 1400);
}
function numbers(int $from) { for ($n = $from; $n < 1500; $n++) yield $n; }
function scaled(Generator $numbers) { foreach ($numbers as $n) yield new Scale([2])->of($n); }
function total(int $from): int {
    $sum = 0;
    foreach (scaled(numbers($from)) as $n) $sum += $n;
    return $sum;
}
for ($i = 0; $i < 20; $i++) total(1450);
try {
    total(0);
} catch (DivisionByZeroError $error) {
    show("{$error->getMessage()} on line {$error->getLine()}", $error->getTrace());
}
--EXPECT--
trace: share(1000)@13 Scale->of(1000)@20 scaled(Generator)@23 total(0)@28
Undefined array key 1 on line 13: Scale->of(1200)@20 scaled(Generator)@23 total(0)@28
Division by zero on line 17: intdiv(6, 0)@17 share(1400)@13 Scale->of(1400)@20 scaled(Generator)@23 total(0)@28
