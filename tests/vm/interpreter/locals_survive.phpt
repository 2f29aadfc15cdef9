--TEST--
A catch block sees the locals as they were at the throw
--FILE--
<?php
function risky(int $i): int { return $i % 100 === 99 ? throw new DomainException('', $i) : intdiv(1000, $i % 333); }
function run() {
    [$sum, $real, $caught] = [0, 0.0, 0];
    for ($i = 0; $i < 2000; $i++) {
        try { $sum += 1; $real += 0.5; $sum += risky($i); $real *= 0.5; }
        catch (DomainException $e) { $caught += $e->getCode() + $sum; }
        catch (ArithmeticError | TypeError) { $caught -= $real; }
    }
    return [$sum, $real, $caught];
}
echo json_encode(run()), "\n";
--EXPECT--
[39229,1.5,474511.4999999998]
