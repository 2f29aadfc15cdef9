--TEST--
Evaluated code is freed, but not what it has made or is still running
--FILE--
<?php
function churn(int $count) {
    for ($i = 0; $i < $count; $i++) eval("return $i + $count;");
}
class Cat { public $says = 'meow'; function speak() { return 'cat'; } }
class Dog { public $other, $says = 'woof'; function speak() { return 'dog'; } function bark() { return 'bark'; } }

$kept = eval('$fresh = "a global"; return ["text" => "literal", "error" => new Exception("made"), "f" => strlen(...)];');
$closure = eval('return fn() => "closure";');
$fiber = new Fiber(fn() => eval('$got = Fiber::suspend(); return "resumed with $got";'));
$fiber->start();
eval('churn(600); echo "still running\n";');
$fiber->resume('x');
echo $kept['text'], ', ', $kept['error']->getMessage(), ', ', $fresh, ', ', $closure(), ', ', $fiber->getReturn(), "\n";
echo substr(strstr($kept['error']->getFile(), ':'), 2), "\n";

// Each site meets two classes, and may lie where an earlier one did.
$counts = [];
for ($i = 0; $i < 700; $i++) {
    $method = $i % 3 ? 'speak' : 'bark';
    $pets = $i % 3 ? [new Cat(), new Dog()] : [new class extends Dog {}, new Dog()];
    $said = eval("\$all = ''; foreach (\$pets as \$pet) \$all .= \$pet->$method(); return \$all; // $i");
    $counts[$said] = ($counts[$said] ?? 0) + 1;
}
echo json_encode($counts), "\n";
--EXPECT--
still running
literal, made, a global, closure, resumed with x
eval()'d code
{"barkbark":234,"catdog":466}
