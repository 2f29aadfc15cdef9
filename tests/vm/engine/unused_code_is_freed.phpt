--TEST--
Code, literals and names that nothing uses any more are freed
--FILE--
<?php
class Remote { function __call($name, $arguments) { return $name; } }
$padding = str_repeat('x', 3000);
$file = __DIR__ . '/rewritten.tmp';
$kinds = [
    'literals' => fn ($i) => eval("return ['$padding$i' => ['$i$padding']];"),
    'closures' => fn ($i) => (eval("return fn () => fn () => '$padding$i';"))()(),
    'anonymous classes' => fn ($i) => (eval("return new class { private \$text = '$padding$i'; function get() { return \$this->text; } };"))->get(),
    'magic closures' => fn ($i) => (new Remote())->{"$padding$i"}(...)(),
    'globals' => function ($i) use ($padding) { $GLOBALS["$padding$i"] = $i; unset($GLOBALS["$padding$i"]); },
    'globals by literal names' => fn ($i) => eval("\$GLOBALS['$padding$i'] = 1; unset(\$GLOBALS['$padding$i']);"),
    'failed declarations' => function ($i) use ($padding) { try { eval("function f() { '$padding$i'; } }"); } catch (ParseError) {} },
    'a rewritten file' => function ($i) use ($file, $padding) { file_put_contents($file, "<?php return ['$padding', $i];"); include $file; },
];
foreach ($kinds as $kind => $use) {
    for ($i = 0, $least = PHP_INT_MAX, $before = memory_get_usage(); $i < 1000; $i++) {
        $use($i);
        if ($i >= 500) $least = min($least, memory_get_usage());
    }
    echo $kind, $least - $before < 1 << 20 ? ": flat\n" : ': grew by ' . ($least - $before) . "\n";
}
unlink($file);
--EXPECT--
literals: flat
closures: flat
anonymous classes: flat
magic closures: flat
globals: flat
globals by literal names: flat
failed declarations: flat
a rewritten file: flat
